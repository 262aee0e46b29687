// Neuralnet trains a small network to tell three interleaved spirals apart.
//
//	go run ./examples/neuralnet
//
// Set TILEMAT_DEVICE to choose the device.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"

	"github.com/tilemat/tilemat"
)

type matrix = tilemat.Matrix[float32]

const (
	classes   = 3
	points    = 600
	hidden    = 32
	batchSize = 100
	rate      = 1.0
)

// spirals returns points in the plane, one to a row, and the class of each.
func spirals(dev *tilemat.Device) (*matrix, *tilemat.Matrix[int32]) {
	x := tilemat.Generate(dev, points, 2, func(i, j int) float32 {
		radius := 0.1 + 0.9*float64(i)/points
		angle := 2*math.Pi*float64(i%classes)/classes + 4*radius
		return float32(radius * math.Sin(angle+float64(j)*math.Pi/2))
	})
	return x, tilemat.Generate(dev, points, 1, func(i, _ int) int32 { return int32(i % classes) })
}

// A layer maps rows x to x·weights + bias.
type layer struct{ weights, bias *matrix }

func newLayer(dev *tilemat.Device, in, out int, seed uint64) layer {
	scale := float32(math.Sqrt(2 / float64(in)))
	return layer{tilemat.RandomNormal[float32](dev, in, out, seed).Scale(scale), tilemat.Zeros[float32](dev, 1, out)}
}

// apply returns a link, so that adding the bias fuses with what follows.
func (l layer) apply(x *matrix) *matrix { return x.MatMul(l.weights).Link().Add(l.bias) }

// descend takes a step against the gradient, given the layer's input and the error at its output.
func (l layer) descend(x, e *matrix) error {
	const step = -rate / batchSize
	return errors.Join(l.weights.Gemm(step, x.T(), e, 1), l.bias.Axpby(1, l.bias, step, e.Sum(tilemat.PerColumn)))
}

type network struct{ first, second layer }

func (n network) forward(x *matrix) (activations, scores *matrix) {
	activations = n.first.apply(x).Tanh().Copy()
	return activations, n.second.apply(activations)
}

// learn queues one step of gradient descent on the cross-entropy. Nothing in it waits.
func (n network) learn(x *matrix, labels *tilemat.Matrix[int32]) error {
	activations, scores := n.forward(x)
	outer := scores.Softmax().Sub(tilemat.OneHot[float32](labels, classes))
	inner := outer.MatMul(n.second.weights.T()).TanhGrad(activations)
	return errors.Join(n.second.descend(activations, outer), n.first.descend(x, inner))
}

// A score is how well the network does on all the points.
type score struct{ loss, accuracy float32 }

func (n network) evaluate(ctx context.Context, x *matrix, labels *tilemat.Matrix[int32]) (score, error) {
	_, scores := n.forward(x)
	truth := tilemat.OneHot[float32](labels, classes)
	likelihood, err := scores.LogSoftmax().Link().MulElem(truth).Sum(tilemat.All).Item(ctx)
	if err != nil {
		return score{}, err
	}
	right, err := scores.ArgMax(tilemat.PerRow).CountEqual(labels, tilemat.All).Item(ctx)
	return score{-likelihood / points, float32(right) / points}, err
}

// train reports the score before the first epoch and after every tenth.
func train(ctx context.Context, dev *tilemat.Device, epochs int, report func(epoch int, s score)) error {
	x, labels := spirals(dev)
	net := network{newLayer(dev, 2, hidden, 1), newLayer(dev, hidden, classes, 2)}
	for epoch := 0; ; epoch++ {
		if epoch%10 == 0 {
			s, err := net.evaluate(ctx, x, labels)
			if err != nil {
				return err
			}
			report(epoch, s)
		}
		if epoch == epochs {
			return nil
		}
		if err := net.learnEpoch(x, labels, uint64(epoch)); err != nil {
			return err
		}
	}
}

// learnEpoch goes through all the points once, in shuffled batches.
func (n network) learnEpoch(x *matrix, labels *tilemat.Matrix[int32], seed uint64) error {
	// All that follows from the order belongs to the scope, and is freed with it.
	scope := x.Device().NewScope()
	defer scope.Close()
	order := tilemat.RandomPermutation(scope, points, seed)
	for start := 0; start < points; start += batchSize {
		batch := order.RowRange(start, start+batchSize)
		if err := n.learn(x.GatherRows(batch), labels.GatherRows(batch)); err != nil {
			return err
		}
	}
	return nil
}

func main() {
	dev, err := tilemat.Open("")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("training on", dev.Info().Name)
	err = train(context.Background(), dev, 100, func(epoch int, s score) {
		fmt.Printf("epoch %3d  loss %.3f  accuracy %3.0f%%\n", epoch, s.loss, 100*s.accuracy)
	})
	if err = errors.Join(err, dev.Close()); err != nil {
		log.Fatal(err)
	}
}
