package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tilemat/tilemat/bench/benchmark"
	"github.com/tilemat/tilemat/internal/core"
)

// client is the harness's end of a worker. One that dies is started again for the next case.
type client struct {
	name        string
	environment string
	// elementType is the only one that the worker is given, if it is not empty.
	elementType string
	settings    *settings
	cycles      *cycleFiles

	about       string
	openSeconds float64
	// missing is why the library could not start.
	missing error
	// loaded is the last case, while its inputs are intact.
	loaded *benchmark.Case

	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	stderr   bytes.Buffer
}

func (c *client) start(ctx context.Context) error {
	caches, err := os.MkdirTemp(c.cycles.folder, "cache")
	if err != nil {
		return err
	}
	args := c.settings.commandLine(c.name, c.cycles.folder, caches)
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Env = slices.Concat(os.Environ(), coldCaches(caches), libraries[c.name].threadLimits(), strings.Fields(c.environment))
	c.stderr.Reset()
	cmd.Stderr, cmd.WaitDelay = &c.stderr, time.Second
	if c.requests, err = cmd.StdinPipe(); err != nil {
		return err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	c.cmd, c.replies = cmd, bufio.NewReader(stdout)
	r, err := c.receive()
	if err == nil && r.Software && c.settings.hardwareGPU {
		// At a real GPU's sizes, it would take hours.
		err = fmt.Errorf("it does not reach this machine's GPU: %s", r.About)
	}
	if c.about, c.openSeconds = r.About, r.Seconds; err != nil {
		c.stop()
	}
	return err
}

func (c *client) stop() {
	if c.cmd == nil {
		return
	}
	// A worker holds nothing worth saving, and its status says nothing. One with a
	// browser gets the time to close it, so that it is gone before the next starts.
	var grace time.Duration
	if libraries[c.name].language == inChromium {
		grace = quitPatience + time.Second
		_ = c.requests.Close()
	}
	process := c.cmd.Process
	kill := time.AfterFunc(grace, func() { _ = process.Kill() })
	_ = c.cmd.Wait()
	kill.Stop()
	c.cmd, c.loaded = nil, nil
}

func (c *client) receive() (r reply, err error) {
	process := c.cmd.Process
	timeout := time.AfterFunc(c.settings.patience, func() { _ = process.Kill() }) // it may have just ended
	defer timeout.Stop()
	for {
		line, err := c.replies.ReadBytes('\n')
		if err != nil {
			if c.stop(); !timeout.Stop() {
				return r, fmt.Errorf("no answer in %v%s", c.settings.patience, c.complaint())
			}
			return r, fmt.Errorf("the worker ended%s", c.complaint())
		}
		// Libraries print lines of their own.
		if json.Unmarshal(line, &r) != nil {
			continue
		}
		if r.Error != "" {
			return r, errors.New(r.Error)
		}
		return r, nil
	}
}

// complaint is the part of an ended worker's standard error that should say why, after a colon.
func (c *client) complaint() string {
	const length = 600
	text := []rune(strings.TrimSpace(c.stderr.String()))
	if len(text) == 0 {
		return ""
	}
	if libraries[c.name].language == inChromium {
		return ": " + string(text[max(0, len(text)-length):]) // a browser starts with harmless warnings
	}
	return ": " + string(text[:min(len(text), length)])
}

func (c *client) ask(q request) (reply, error) {
	if c.cmd == nil {
		return reply{}, errors.New("the worker has ended")
	}
	_ = json.NewEncoder(c.requests).Encode(q) // if the worker is gone, receive says why
	return c.receive()
}

// Prepare implements benchmark.Library, but decides by itself what to keep.
func (c *client) Prepare(ctx context.Context, next benchmark.Case, _ bool) ([]string, error) {
	if c.cmd == nil {
		if err := c.start(ctx); err != nil {
			return nil, err
		}
	}
	q := request{Do: "prepare", Case: &next, Keep: c.loaded != nil && sameInputs(*c.loaded, next)}
	if libraries[c.name].language != inGo {
		for _, in := range next.Inputs {
			name, err := c.cycles.write(in)
			if err != nil {
				return nil, err
			}
			q.Cycles = append(q.Cycles, name)
		}
	}
	r, err := c.ask(q)
	if c.loaded = nil; err == nil && !next.InPlace {
		c.loaded = &next
	}
	return r.Ways, err
}

func sameInputs(a, b benchmark.Case) bool {
	return a.Type == b.Type && a.Members == b.Members && slices.Equal(a.Inputs, b.Inputs)
}

// Run implements benchmark.Library.
func (c *client) Run(_ context.Context, way string, count int) (time.Duration, error) {
	r, err := c.ask(request{Do: "run", Way: way, Count: count})
	return time.Duration(r.Seconds * float64(time.Second)), err
}

// Read implements benchmark.Library.
func (c *client) Read(_ context.Context, output int, positions []int) ([]float64, error) {
	r, err := c.ask(request{Do: "read", Output: output, Positions: positions})
	return r.Values, err
}

// AwaitKernels implements benchmark.Compiler. A peer compiles within its calls, and counts nothing.
func (c *client) AwaitKernels(context.Context) (int64, error) {
	if !libraries[c.name].ours {
		return 0, nil
	}
	r, err := c.ask(request{Do: "await"})
	return r.Compilations, err
}

// cycleFiles hands the inputs' values to the workers in other languages.
type cycleFiles struct {
	folder string
	mu     sync.Mutex
}

// write returns the name of an input's file, which it makes on first use.
func (f *cycleFiles) write(in benchmark.Input) (string, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	name := string(in.Kind)
	if in.Kind != benchmark.Uniform {
		name += fmt.Sprintf("%dx%d", in.Rows, in.Cols)
	}
	path := filepath.Join(f.folder, name)
	if _, err := os.Stat(path); err == nil {
		return name, nil
	}
	return name, os.WriteFile(path, core.Bytes(in.Cycle()), 0o600)
}
