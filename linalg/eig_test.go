package linalg_test

import (
	"errors"
	"fmt"
	"log"
	"math/cmplx"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/linalg"
)

// The vector of a Markov chain's largest eigenvalue is its steady state.
func ExampleEig() {
	ctx, dev := open()
	transitions := tilemat.FromRows(dev, [][]float64{{0.9, 0.3}, {0.1, 0.7}})
	_, vectors, err := linalg.Eig[complex128](ctx, transitions)
	if err != nil {
		log.Fatal(err)
	}
	v, err := vectors.Col(0).Data(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f %.2f\n", real(v[0]/(v[0]+v[1])), real(v[1]/(v[0]+v[1])))
	// Output: 0.75 0.25
}

// The poles of the damped oscillator x″ + 2·x′ + 5·x = 0 lie in the left half-plane.
func ExampleEigValues() {
	ctx, dev := open()
	values, err := linalg.EigValues[complex128](ctx, tilemat.FromRows(dev, [][]float64{{0, 1}, {-5, -2}}))
	if err != nil {
		log.Fatal(err)
	}
	poles, err := values.Data(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3g\n", poles)
	// Output: [(-1+2i) (-1-2i)]
}

func ExampleSchur() {
	ctx, dev := open()
	t, z, err := linalg.Schur(ctx, tilemat.FromRows(dev, [][]float64{{4, 1}, {2, 3}}))
	show(t, err)
	show(z.MatMul(t).MatMul(z.T()), nil)
	// Output:
	// [5 1 0 2]
	// [4 1 2 3]
}

func ExampleHessenberg() {
	ctx, dev := open()
	h, _, err := linalg.Hessenberg(ctx, tilemat.FromRows(dev, [][]float64{{1, 5, 0}, {3, 2, 0}, {4, 0, 2}}))
	show(h.Col(0), err)
	// Output: [1 -5 0]
}

func TestEigTakesAnyView(t *testing.T) {
	eachDevice(t, func(t *testing.T, shared *tilemat.Device) {
		dev := devicetest.Over(devicetest.Driver(shared))
		scope := dev.NewScope()
		// The companion matrix of (x − 3)·(x² − 2·x + 5).
		data, want := []float32{5, -11, 15, 1, 0, 0, 0, 1, 0}, []complex64{3, 1 + 2i, 1 - 2i}
		for _, view := range devicetest.Views {
			a := devicetest.Lay(scope, view, 3, 3, data)
			for _, input := range []*tilemat.Matrix[float32]{a, a.Link().Scale(1)} {
				values := must[*tilemat.Matrix[complex64]](t)(linalg.EigValues[complex64](t.Context(), input))
				for i, got := range must[[]complex64](t)(values.Data(t.Context())) {
					if !(cmplx.Abs(complex128(got-want[i])) <= 3*0x1p-23) {
						t.Errorf("value %d of a %s view is %v, want %v", i, view, got, want[i])
					}
				}
			}
			devicetest.Expect(t, a, 0, devicetest.Widen(data)...)
		}
		if _, _, err := linalg.Eig[complex128](t.Context(), tilemat.Ones[float32](scope, 2, 2)); !errors.Is(err, tilemat.ErrType) {
			t.Errorf("results of another precision gave %v", err)
		}
		if _, _, err := linalg.Schur[float32](t.Context(), nil); !errors.Is(err, tilemat.ErrArgument) {
			t.Errorf("nil gave %v", err)
		}
		scope.Close()
		if live := dev.Profile().LiveBuffers; live != 0 {
			t.Errorf("%d buffers outlive the scope", live)
		}
	})
}
