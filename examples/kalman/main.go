// Kalman tracks many moving targets at once, with a Kalman filter for each.
// The filters are the members of one batch, so each line of the usual
// equations is one call for all of them.
//
//	go run ./examples/kalman
//
// Set TILEMAT_DEVICE to choose the device.
package main

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/linalg"
)

type matrix = tilemat.Matrix[float32]

// acceleration is the deviation of the random push that a target gets in each step.
const acceleration = 0.05

// A model says how targets move and how they are seen. A state is the column
// (x, y, vx, vy). Plain matrices serve every target.
type model struct {
	// motion takes a state one step on, push adds an acceleration to it, and
	// sensor picks out its position.
	motion, push, sensor *matrix
	// noise is a batch of 1×1: the deviation of each target's own sensor.
	noise *matrix
}

func newModel(dev *tilemat.Device, targets int) model {
	return model{
		motion: tilemat.FromRows(dev, [][]float32{{1, 0, 1, 0}, {0, 1, 0, 1}, {0, 0, 1, 0}, {0, 0, 0, 1}}),
		push:   tilemat.FromRows(dev, [][]float32{{0.5, 0}, {0, 0.5}, {1, 0}, {0, 1}}).Scale(acceleration),
		sensor: tilemat.FromRows(dev, [][]float32{{1, 0, 0, 0}, {0, 1, 0, 0}}),
		noise:  tilemat.RandomUniform[float32](dev, targets, 1, 1).AddScalar(0.5).Batched(targets),
	}
}

// A bank has each target's estimate: a 4×1 state and its 4×4 covariance.
type bank struct{ state, covariance *matrix }

// predict moves the estimates one step on.
func (b bank) predict(m model) bank {
	return bank{
		state:      m.motion.MatMul(b.state),
		covariance: m.motion.MatMul(b.covariance).MatMul(m.motion.T()).Add(m.push.MatMul(m.push.T())),
	}
}

// update corrects the estimates by a batch of measured positions.
func (b bank) update(ctx context.Context, m model, measured *matrix) (bank, error) {
	// With H the sensor and P the covariance, the gain K solves (H·P·Hᵀ + R)·Kᵀ = H·P.
	hp := m.sensor.MatMul(b.covariance)
	r := m.sensor.MatMul(m.sensor.T()).MulElem(m.noise).MulElem(m.noise)
	gainT, err := linalg.Solve(ctx, hp.MatMul(m.sensor.T()).Add(r), hp)
	if err != nil {
		return bank{}, err // a *linalg.BatchError names the targets at fault
	}
	gain := gainT.T()
	return bank{
		state:      b.state.Add(gain.MatMul(measured.Sub(m.sensor.MatMul(b.state)))),
		covariance: b.covariance.Sub(gain.MatMul(hp)),
	}, nil
}

// accuracy has root mean square errors of one coordinate, over all targets.
type accuracy struct {
	// sensors and filters are the true errors, and claimed is what the filters' covariances say.
	sensors, filters, claimed float64
}

// track simulates the targets for some steps, and returns the accuracy after the last.
func track(ctx context.Context, dev *tilemat.Device, targets, steps int) (accuracy, error) {
	var seed uint64 = 1
	normal := func(rows int) *matrix {
		seed++
		return tilemat.RandomNormal[float32](dev, targets*rows, 1, seed).Batched(targets)
	}
	m, truth := newModel(dev, targets), normal(4)
	// The filters start alike, and become batches when they meet their measurements.
	b := bank{tilemat.Zeros[float32](dev, 4, 1), tilemat.Identity[float32](dev, 4)}
	for range steps {
		truth = m.motion.MatMul(truth).Add(m.push.MatMul(normal(2)))
		measured := m.sensor.MatMul(truth).Add(normal(2).MulElem(m.noise))
		var err error
		if b, err = b.predict(m).update(ctx, m, measured); err != nil {
			return accuracy{}, err
		}
	}

	// A reduction works within each member. As rows of one matrix, they reduce across targets.
	miss := b.state.Sub(truth).Row(0)
	variances := m.noise.MulElem(m.noise).HStack(miss.MulElem(miss), b.covariance.Block(0, 0, 1, 1))
	means, err := variances.AsRows().Mean(tilemat.PerColumn).Data(ctx)
	if err != nil {
		return accuracy{}, err
	}
	return accuracy{math.Sqrt(float64(means[0])), math.Sqrt(float64(means[1])), math.Sqrt(float64(means[2]))}, nil
}

func run(ctx context.Context) error {
	dev, err := tilemat.Open("")
	if err != nil {
		return err
	}
	defer func() { _ = dev.Close() }()
	const targets, steps = 100_000, 50
	a, err := track(ctx, dev, targets, steps)
	if err != nil {
		return err
	}
	fmt.Printf("%d targets after %d steps\n", targets, steps)
	fmt.Printf("the sensors miss by %.3f\nthe filters miss by %.3f, and expect to miss by %.3f\n", a.sensors, a.filters, a.claimed)
	return nil
}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}
