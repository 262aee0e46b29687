package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/bench/benchmark"
)

// browserSpans lengthens the batches in a browser, where their one wait takes milliseconds.
const browserSpans = 4

// runner measures sections. Workers compile and upload side by side, but only
// one is ever timed at once.
type runner struct {
	*settings
	clients []*client
	cycles  *cycleFiles
	// missing says why each library that could not start did not.
	missing map[string]error
	started time.Time
	// failures are those of tilemat itself, which fail the run at its end.
	failures error
}

func run(ctx context.Context, s *settings, path string) error {
	if s.shrink < 0 || s.jobs < 1 || s.span < 0 || s.patience <= 0 {
		return errors.New("-shrink, -jobs, -span and -patience must be positive")
	}
	results, err := loadResults(path)
	if errors.Is(err, os.ErrNotExist) {
		results, err = Results{}, nil
	}
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "tilemat-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)

	r := &runner{settings: s, cycles: &cycleFiles{folder: folder}, missing: map[string]error{}, started: time.Now()}
	plan := r.plan()
	defer r.dismiss(nil)

	warm := false
	for i, sec := range plan {
		// The cold section comes first, and has the machine to itself.
		if !sec.cold && !warm {
			r.enlist(plan[i:])
			r.startClients(ctx)
			r.warmUp(ctx, plan[i:])
			warm = true
		}
		measured := r.measure(ctx, sec)
		if err := ctx.Err(); err != nil {
			return err
		}
		if len(measured.Rows) > 0 {
			results[sec.name] = measured
			if err := results.save(path); err != nil {
				return err
			}
		}
		r.dismiss(plan[i+1:])
	}
	for _, name := range slices.Sorted(maps.Keys(r.missing)) {
		log.Printf("Not found: %s: %v", libraries[name].title, r.missing[name])
	}
	return r.failures
}

func (r *runner) logf(format string, args ...any) {
	log.Printf("%5.1f s  %s", time.Since(r.started).Seconds(), fmt.Sprintf(format, args...))
}

func (r *runner) logCell(sec section, row Row, library string, cell Cell) {
	r.logf("%-11s %-28s %-8s %-15s %v", sec.name, row.Label, row.Type, library, cell)
}

// plan returns the chosen sections, with the chosen trials, at sizes that suit the machine.
func (r *runner) plan() (plan []section) {
	for _, sec := range sections(scale(r.gpuShrink()), scale(max(r.shrink, 1))) {
		sec.trials = slices.DeleteFunc(sec.trials, func(t trial) bool { return !r.cases.MatchString(t.Label + " " + t.Type) })
		if slices.Contains(r.sections, sec.name) && (len(sec.trials) > 0 || sec.program != nil && r.cases.String() == "") {
			plan = append(plan, sec)
		}
	}
	return plan
}

// gpuShrink suits the sizes to the best device: the full ones need some gigabytes for each library.
func (s *settings) gpuShrink() int {
	onGPU := func(sec section) bool {
		return slices.Contains(s.sections, sec.name) && sec.program == nil && libraries[sec.libraries[0]].compiles
	}
	if s.shrink > 0 || !slices.ContainsFunc(sections(1, 1), onGPU) {
		return max(s.shrink, 1)
	}
	best := tilemat.Devices()[0].Info
	s.hardwareGPU = best != nil && best.Kind != tilemat.CPU && best.Kind != tilemat.SoftwareGPU
	switch {
	case !s.hardwareGPU:
		log.Print("There is no hardware GPU: its sections run on software ones, at a sixteenth of the size.")
		return 16
	case best.Kind == tilemat.IntegratedGPU || best.MemoryBytes > 0 && best.MemoryBytes < 20<<30:
		log.Print("The GPU is small: its sections run at half the size.")
		return 2
	}
	return 1
}

// enlist makes the clients that the plan needs.
func (r *runner) enlist(plan []section) {
	for _, sec := range plan {
		for _, t := range sec.trials {
			for _, name := range sec.libraries {
				lib := libraries[name]
				enlisted := slices.ContainsFunc(r.clients, func(c *client) bool { return c.name == name && c.takes(sec, t) })
				if enlisted || slices.Contains(t.without, name) || !slices.Contains(r.libraries, name) {
					continue
				}
				environments := lib.environments
				if len(environments) == 0 {
					environments = []string{""}
				}
				for _, environment := range environments {
					c := &client{name: name, environment: environment, settings: r.settings, cycles: r.cycles}
					if lib.perType {
						c.elementType = t.Type
					}
					r.clients = append(r.clients, c)
				}
			}
		}
	}
}

func (r *runner) startClients(ctx context.Context) {
	r.together(r.clients, func(c *client) { c.missing = c.start(ctx) })
	for _, c := range r.clients {
		if c.missing != nil {
			r.missing[c.name] = c.missing
		}
	}
	r.logf("the libraries have started")
}

func (c *client) takes(sec section, t trial) bool {
	return slices.Contains(sec.libraries, c.name) && !slices.Contains(t.without, c.name) && cmp.Or(c.elementType, t.Type) == t.Type
}

// dismiss ends the workers that the remaining sections do not need.
func (r *runner) dismiss(remaining []section) {
	r.together(r.clients, func(c *client) {
		if !slices.ContainsFunc(remaining, func(sec section) bool { return sec.program == nil && slices.Contains(sec.libraries, c.name) }) {
			c.stop()
		}
	})
}

func (r *runner) together(clients []*client, f func(*client)) {
	var group sync.WaitGroup
	turns := make(chan struct{}, r.jobs)
	for _, c := range clients {
		turns <- struct{}{}
		group.Go(func() {
			f(c)
			<-turns
		})
	}
	group.Wait()
}

// warmUp has the libraries compile their kernels, all at once, and tilemat reach
// its steady state. A failure will recur in its turn.
func (r *runner) warmUp(ctx context.Context, plan []section) {
	span := min(benchmark.WarmUpSpan, 10*r.span) // a short run has a short warm-up
	r.together(r.clients, func(c *client) {
		if c.missing != nil || !libraries[c.name].compiles {
			return
		}
		for _, sec := range plan {
			for _, t := range sec.trials {
				if !c.takes(sec, t) || ctx.Err() != nil {
					continue
				}
				start := time.Now()
				ways, _ := c.Prepare(ctx, t.Case, false)
				for _, way := range ways {
					if benchmark.WarmUp(ctx, c, way, span) == nil {
						_, _ = c.Read(ctx, 0, []int{0})
					}
				}
				if elapsed := time.Since(start); elapsed > time.Second {
					r.logf("%s took %.1f s to warm up for %s in %s", c.name, elapsed.Seconds(), t.Label, t.Type)
				}
			}
		}
		_, _ = c.AwaitKernels(ctx)
		r.logf("%s %s is warm", c.name, c.elementType)
	})
}

func (r *runner) measure(ctx context.Context, sec section) *Section {
	if sec.cold {
		return r.measureCold(ctx, sec)
	}
	measured := &Section{Libraries: map[string]string{}}
	if sec.program != nil {
		var err error
		if measured, err = sec.program(ctx, r.settings); err != nil {
			log.Printf("Not measured: %s: %v", sec.name, err)
			return new(Section)
		}
		r.logf("%s: %v", sec.name, measured.Rows)
	}
	measured.Machine = describeMachine()
	for _, t := range sec.trials {
		var present []*client
		for _, name := range sec.libraries {
			for _, c := range r.clients {
				if c.name != name || !c.takes(sec, t) {
					continue
				}
				if c.missing == nil {
					present = append(present, c)
				} else if !slices.Contains(measured.Missing, name) {
					measured.Missing = append(measured.Missing, name)
				}
			}
		}
		// Peers alone make no comparison.
		if ctx.Err() == nil && slices.ContainsFunc(present, func(c *client) bool { return libraries[c.name].ours }) {
			measured.Rows = append(measured.Rows, r.measureTrial(ctx, sec, t, present, measured.Libraries))
		}
	}
	return measured
}

func (r *runner) measureTrial(ctx context.Context, sec section, t trial, clients []*client, about map[string]string) Row {
	checks := make(chan benchmark.Check, 1)
	go func() { checks <- benchmark.NewCheck(t.Case) }()
	ways, errs := make([][]string, len(clients)), make([]error, len(clients))
	r.together(clients, func(c *client) {
		i := slices.Index(clients, c)
		ways[i], errs[i] = c.Prepare(ctx, t.Case, false)
	})
	check := <-checks

	row := Row{Label: t.Label, Type: t.Type, Work: t.Work, Cells: map[string]Cell{}}
	for i, c := range clients {
		lib, err := libraries[c.name], errs[i]
		method := benchmark.Method{Span: time.Duration(t.spans) * r.span}
		if lib.language == inChromium {
			method.Span *= browserSpans
		}
		// A peer has compiled its kernels by now, and can take seconds over a batch of matrices.
		if !lib.compiles || !lib.ours && t.Members > 0 {
			method.Once = time.Second
		}
		var timing benchmark.Timing
		if err == nil {
			timing, err = method.Measure(ctx, c, ways[i], check)
		}
		cell := Cell{Seconds: timing.Seconds, Way: timing.Way}
		if err != nil {
			cell = Cell{Error: err.Error()}
			if lib.ours {
				r.failures = errors.Join(r.failures, fmt.Errorf("%s, %s in %s: %w", c.name, t.Label, t.Type, err))
			}
		}
		if old, ok := row.Cells[c.name]; !ok || err == nil && (old.Error != "" || cell.Seconds < old.Seconds) {
			row.Cells[c.name], about[c.name] = cell, c.about
		}
		if ctx.Err() != nil {
			break
		}
		r.logCell(sec, row, c.name, cell)
	}
	return row
}
