// Command clblast times tilemat's BLAS beside CLBlast on one OpenCL device, and a
// gonum program before and after it switches to tilemat. Every result is checked
// against the other library's, and every time runs to the end of the queue.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tilemat/tilemat"
)

type settings struct {
	routines []string
	shrink   int
}

func main() {
	device := flag.String("device", "opencl", "the OpenCL device")
	routines := flag.String("routines", "", "what to time, with commas, such as sgemv,dtrsm,gonum (default: all)")
	shrink := flag.Int("shrink", 1, "divide the sizes by this, for a small device")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*device, settings{strings.Fields(strings.ReplaceAll(*routines, ",", " ")), *shrink}); err != nil {
		log.Fatal(err)
	}
}

func (s settings) wants(name string) bool {
	return len(s.routines) == 0 || slices.Contains(s.routines, name)
}

func run(device string, s settings) (err error) {
	if s.shrink < 1 || s.shrink > 1024 {
		return errors.New("-shrink must be from 1 to 1024")
	}
	dev, err := tilemat.Open(device)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, dev.Close()) }()
	peer, err := openPeer(dev.Info().Name)
	if err != nil {
		return err
	}

	fmt.Printf("%s\n\n| routine | size | tilemat, ms | CLBlast, ms | ratio |\n|---|---|--:|--:|--:|\n", dev.Info().Name)
	single, errSingle := compareAll[float32](dev, peer, "s", s)
	double, errDouble := compareAll[float64](dev, peer, "d", s)
	if ratios := slices.Concat(single, double); len(ratios) > 0 {
		var logs float64
		for _, ratio := range ratios {
			logs += math.Log(ratio)
		}
		fmt.Printf("\nlowest ratio %.2f, geometric mean %.2f\n", slices.Min(ratios), math.Exp(logs/float64(len(ratios))))
	}
	if s.wants("gonum") {
		err = compareGonum(dev, 4096/s.shrink)
	}
	return errors.Join(errSingle, errDouble, err)
}

func compareAll[T float](dev *tilemat.Device, peer *peer, prefix string, s settings) (ratios []float64, failures error) {
	lib, err := bind[T](peer, prefix)
	if err != nil {
		return nil, err
	}
	for _, p := range problems(lib, s.shrink) {
		if !s.wants(prefix + p.name) {
			continue
		}
		ours, theirs, err := compare(dev, peer, p)
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s%s: %w", prefix, p.name, err))
			continue
		}
		ratios = append(ratios, theirs/ours)
		fmt.Printf("| %s%s | %s | %.3f | %.3f | %.2f |\n", prefix, p.name, p.size, 1e3*ours, 1e3*theirs, theirs/ours)
	}
	return ratios, failures
}

// compare checks one call of each library against the other, and then times both.
func compare[T float](dev *tilemat.Device, peer *peer, p problem[T]) (ours, theirs float64, err error) {
	ctx, scope := context.Background(), dev.NewScope()
	defer scope.Close()
	var matrices []*tilemat.Matrix[T]
	var buffers []uintptr
	for i, shape := range p.shapes {
		data := p.data(i)
		buffer, err := upload(peer, data)
		if err != nil {
			return 0, 0, err
		}
		defer peer.release(buffer)
		matrices, buffers = append(matrices, tilemat.FromSlice(scope, shape[0], shape[1], data)), append(buffers, buffer)
	}
	last := len(matrices) - 1
	runOurs := func() error { return p.ours(matrices) }
	runTheirs := func() error { return status("CLBlast", p.theirs(buffers)) }

	if err := errors.Join(runOurs(), runTheirs()); err != nil {
		return 0, 0, err
	}
	got, err := matrices[last].Data(ctx)
	want := make([]T, len(got))
	if err = errors.Join(err, download(peer, buffers[last], want)); err != nil {
		return 0, 0, err
	}
	if err := agree(got, want); err != nil {
		return 0, 0, err
	}

	if ours, err = seconds(runOurs, func() error { return dev.Wait(ctx) }); err == nil {
		theirs, err = seconds(runTheirs, peer.finish)
	}
	return ours, theirs, err
}

// agree allows for the rounding of a sum of thousands of terms.
func agree[T float](got, want []T) error {
	var largest, worst float64
	for i := range got {
		largest, worst = max(largest, math.Abs(float64(want[i]))), max(worst, math.Abs(float64(got[i]-want[i])))
	}
	epsilon := 0x1p-52
	if _, single := any(T(0)).(float32); single {
		epsilon = 0x1p-23
	}
	if worst <= 256*epsilon*largest && largest > 0 {
		return nil
	}
	return fmt.Errorf("the results differ by %g, and reach %g", worst, largest)
}

// seconds returns the time of one call, from the best of three batches.
func seconds(call, wait func() error) (float64, error) {
	const batchSeconds = 0.03
	best, calls := math.Inf(1), 1
	for round := range 4 {
		start := time.Now()
		for range calls {
			if err := call(); err != nil {
				return 0, err
			}
		}
		if err := wait(); err != nil {
			return 0, err
		}
		if each := time.Since(start).Seconds() / float64(calls); round == 0 {
			calls = int(batchSeconds/each) + 1
		} else {
			best = min(best, each)
		}
	}
	return best, nil
}
