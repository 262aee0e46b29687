package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"time"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/bench/benchmark"
)

// A worker is a process that holds one library, and speaks benchmark.Library in
// lines of JSON. Unasked, it first sends a reply with About, or with the Error
// that keeps it from starting. It ends with its input. This file has the
// workers in Go; the others are pytorch.py, scipy_worker.py, web/bench/worker.js and relay.go.

type request struct {
	// Do is "prepare", "run" or "read", and the rest are that method's arguments.
	// There are two more:
	//
	//	fetch  makes Count calls, one at a time, and reads each one's outputs back
	//	       whole. Until the next call, "read" uses that copy on the host.
	//	await  is benchmark.Compiler's AwaitKernels, and goes only to tilemat.
	Do   string          `json:"do"`
	Case *benchmark.Case `json:"case,omitempty"`
	Keep bool            `json:"keep"`
	// Cycles names, for each input, a file of its Cycle as little-endian float64.
	Cycles    []string `json:"cycles,omitempty"`
	Way       string   `json:"way"`
	Count     int      `json:"count"`
	Output    int      `json:"output"`
	Positions []int    `json:"positions,omitempty"`
}

type reply struct {
	Error string `json:"error,omitempty"`
	// About gives the library's version and its device.
	About string `json:"about,omitempty"`
	// Software comes with About, from a browser that has only a software GPU.
	Software bool     `json:"software,omitempty"`
	Ways     []string `json:"ways,omitempty"`
	// Seconds is the time of a run. With About it is that of opening the device,
	// and after an await, the sum of a library that has sumsCompiling.
	Seconds float64 `json:"seconds,omitempty"`
	// Times has the seconds of each call of a fetch.
	Times  []float64 `json:"times,omitempty"`
	Values []float64 `json:"values,omitempty"`
	// Compilations counts tilemat's kernels so far, after a fetch or an await.
	Compilations int64 `json:"compilations,omitempty"`
}

func serve(ctx context.Context, args []string, in io.Reader, out io.Writer) error {
	if len(args) > 0 && libraries[args[0]].language == inChromium {
		return serveChromium(ctx, args, in, out)
	}
	if len(args) != 2 {
		return errors.New("a worker takes a library and a device; bench run starts them")
	}
	send := func(r reply, err error) error {
		var line []byte
		if err == nil {
			line, err = json.Marshal(r) // fails on a NaN, which is a wrong result
		}
		if err != nil {
			line, _ = json.Marshal(reply{Error: err.Error()}) // text cannot fail
		}
		_, err = fmt.Fprintf(out, "%s\n", line)
		return err
	}
	start := time.Now()
	lib, about, err := openLibrary(args[0], args[1])
	if sendErr := send(reply{About: about, Seconds: time.Since(start).Seconds()}, err); err != nil || sendErr != nil {
		return sendErr
	}
	for requests := json.NewDecoder(in); requests.More(); {
		var q request
		if err := requests.Decode(&q); err != nil {
			return err
		}
		if err := send(answer(ctx, lib, q)); err != nil {
			return err
		}
	}
	return nil
}

func answer(ctx context.Context, lib benchmark.Library, q request) (r reply, err error) {
	switch q.Do {
	case "prepare":
		r.Ways, err = lib.Prepare(ctx, *q.Case, q.Keep)
		runtime.GC() // or the inputs' garbage is collected during someone's timing
	case "run":
		elapsed, runErr := lib.Run(ctx, q.Way, q.Count)
		r.Seconds, err = elapsed.Seconds(), runErr
	case "read":
		r.Values, err = lib.Read(ctx, q.Output, q.Positions)
	case "fetch":
		return fetch(ctx, lib, q.Count)
	case "await":
		if compiler, ok := lib.(benchmark.Compiler); ok {
			r.Compilations, err = compiler.AwaitKernels(ctx)
		}
	}
	return r, err
}

func fetch(ctx context.Context, lib benchmark.Library, count int) (r reply, err error) {
	ours, ok := lib.(*benchmark.Tilemat)
	if !ok {
		return r, errors.New("this library has no part in the cold section")
	}
	for range count {
		elapsed, err := ours.Fetch(ctx)
		if err != nil {
			return r, err
		}
		r.Times = append(r.Times, elapsed.Seconds())
	}
	r.Compilations = ours.Device.Profile().Compilations
	return r, nil
}

// openLibrary's devices last as long as the process.
func openLibrary(name, device string) (benchmark.Library, string, error) {
	switch name {
	case "gonum":
		return new(gonumLibrary), fmt.Sprintf("gonum %s, %d threads", moduleVersion("gonum.org/v1/gonum"), runtime.GOMAXPROCS(0)), nil
	case "openblas":
		return openOpenBLAS()
	}
	if libraries[name].onCPU {
		device = "cpu"
	}
	dev, err := tilemat.Open(device)
	if err != nil {
		return nil, "", err
	}
	info := dev.Info()
	about := info.Name
	switch {
	case libraries[name].onCPU:
		about += fmt.Sprintf(", %d threads", runtime.GOMAXPROCS(0))
	case info.Driver != "":
		about += ", driver " + info.Driver
	}
	switch name {
	case "clblast":
		lib, err := openCLBlast(info.Name)
		return lib, "CLBlast with its built-in tuning on " + about, errors.Join(err, dev.Close())
	case "cpu-product":
		return productOnly{&benchmark.Tilemat{Device: dev}}, about, nil
	case "gonumblas-cpu":
		return newGonumOn(dev, name), about, nil
	case "gonumblas", "gonumlapack":
		return struct {
			benchmark.Library
			benchmark.Compiler
		}{newGonumOn(dev, name), &benchmark.Tilemat{Device: dev}}, about + ", through " + info.Backend, nil
	}
	return &benchmark.Tilemat{Device: dev}, about, nil
}

// productOnly does just the matrix product of a convolution.
type productOnly struct{ benchmark.Library }

func (l productOnly) Prepare(ctx context.Context, c benchmark.Case, keep bool) ([]string, error) {
	c.Op = benchmark.ConvolutionProduct
	return l.Library.Prepare(ctx, c, keep)
}
