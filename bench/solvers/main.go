// Command solvers times the factorizations and solvers, and checks their results.
//
//	go run ./bench/solvers -device cpu -type float64 -gonum solve:1024 eigh:1024
//	go run ./bench/solvers -device opencl solve:4096 cholesky:4096
//
// It prints a row of tab-separated values for each library and case: library,
// device, type, case, size, the first call's and the best later call's
// milliseconds, and the residual in units of n·ε. Its peers on a GPU,
// cusolver.py and wasm.mjs, print the same columns.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"strconv"
	"strings"
	"time"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/backend"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

var (
	deviceName = flag.String("device", "", "the device to time")
	types      = flag.String("type", "float32,float64", "the element types")
	runs       = flag.Int("runs", 5, "calls after the first; with 0, that is also the best")
	withGonum  = flag.Bool("gonum", false, "also time gonum, in float64")
	profile    = flag.Bool("profile", false, "print the device time of each primitive, which slows the calls")
)

// threshold is the largest residual that LAPACK's tests accept.
const threshold = 30

func main() {
	log.SetFlags(0)
	flag.Parse()
	cases := flag.Args()
	if len(cases) == 0 {
		cases = []string{"solve:1024", "cholesky:1024", "qr:1024", "eigh:1024", "svd:1024"}
	}
	if err := run(context.Background(), cases); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, cases []string) error {
	drv, _, err := backend.Open(*deviceName, driver.Options{Timing: *profile})
	if err != nil {
		return err
	}
	meters := &meteredDevice{Device: drv}
	if *profile {
		drv = meters
	}
	dev := (*tilemat.Device)(core.NewDevice(drv))
	defer func() { _ = dev.Close() }() // every result has been read

	for _, c := range cases {
		name, size, _ := strings.Cut(c, ":")
		n, err := strconv.Atoi(size)
		if err != nil || n < 1 {
			return fmt.Errorf("%q is not a case and a size, such as solve:1024", c)
		}
		for _, typeName := range strings.Split(*types, ",") {
			var t *trial
			switch typeName {
			case "float32":
				t, err = newTrial[float32](ctx, dev, name, n, driver.Float32.Epsilon())
			case "float64":
				t, err = newTrial[float64](ctx, dev, name, n, driver.Float64.Epsilon())
			default:
				err = fmt.Errorf("%q is not float32 or float64", typeName)
			}
			if err != nil {
				return err
			}
			if err := t.report("tilemat", drv.Info().Backend, typeName, name, n, meters); err != nil {
				return err
			}
		}
		if *withGonum {
			if err := gonumTrial(name, n).report("gonum", "cpu", "float64", name, n, &meteredDevice{}); err != nil {
				return err
			}
		}
	}
	return nil
}

// A trial is one case in one library.
type trial struct {
	// call does the work, and returns when the device has.
	call func() error
	// check returns the residual of the last call, in units of n·ε, and ends the trial.
	check func() (float64, error)
}

func (t *trial) report(library, device, typeName, name string, n int, meters *meteredDevice) error {
	var first, best float64
	for i := range 1 + max(*runs, 0) {
		meters.reset()
		start := time.Now()
		if err := t.call(); err != nil {
			return err
		}
		if ms := time.Since(start).Seconds() * 1e3; i == 0 {
			first, best = ms, ms
		} else if i == 1 || ms < best {
			best = ms
		}
	}
	primitives := meters.String()
	residual, err := t.check()
	if err != nil {
		return err
	}
	fmt.Printf("%s\t%s\t%s\t%s\t%d\t%.1f\t%.2f\t%.2g\n%s", library, device, typeName, name, n, first, best, residual, primitives)
	if !(residual < threshold) {
		return fmt.Errorf("%s gave a wrong result for %s", library, name)
	}
	return nil
}
