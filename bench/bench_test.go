package main

import (
	"encoding/xml"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tilemat/tilemat/bench/benchmark"
)

// The harness starts its own executable as a worker, which here is the test.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "worker" {
		main()
		return
	}
	log.SetOutput(io.Discard)
	os.Exit(m.Run())
}

func TestRunAndRenderOnTheCPU(t *testing.T) {
	folder := t.TempDir()
	path, document := filepath.Join(folder, "results.json"), filepath.Join(folder, "performance.md")
	const prose = "Prose stays.\n<!-- generated: cpu-solvers -->\nstale\n<!-- end -->\n<!-- generated: blas -->\n<!-- end -->\n"
	if err := os.WriteFile(document, []byte(prose), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{
		{"run", "-sections", "cpu,wasm-cpu", "-libraries", "cpu,gonum,wasm-cpu", "-node", filepath.Join(folder, "absent"), "-shrink", "64", "-span", "1ms"},
		{"run", "-sections", "cpu-solvers", "-libraries", "cpu,gonum", "-cases", ", 3 ", "-shrink", "64", "-span", "1ms"},
		{"render", "-document", document},
	} {
		if err := command(t.Context(), append(args, "-results", path)); err != nil {
			t.Fatal(args, err)
		}
	}

	results, err := loadResults(path)
	if err != nil || len(results) != 2 {
		t.Fatalf("want the two sections that could run, got %v, %v", results, err)
	}
	for _, measured := range results {
		for _, row := range measured.Rows {
			if row.speedup("cpu", "gonum") == 0 {
				t.Errorf("%s has no ratio: %v", row.Label, row.Cells)
			}
		}
	}
	text, _ := os.ReadFile(document)
	for piece, want := range map[string]bool{"Prose stays.": true, "| svd, 3 |": true, "stale": false, "Not measured.": true} {
		if strings.Contains(string(text), piece) != want {
			t.Errorf("the presence of %q should be %v in\n%s", piece, want, text)
		}
	}
}

// measuresEveryRow runs sections at tiny sizes, and wants a checked time in each cell of the named libraries.
func measuresEveryRow(t *testing.T, names, contenders string, flags ...string) {
	t.Helper()
	results := measured(t, append(flags, "-sections", names, "-libraries", contenders, "-span", "1us")...)
	for _, sec := range sections(64, 64) {
		if !slices.Contains(strings.Split(names, ","), sec.name) {
			continue
		}
		if results[sec.name] == nil || len(results[sec.name].Rows) != len(sec.trials) {
			t.Fatalf("%s lacks rows: %+v", sec.name, results[sec.name])
		}
		for i, row := range results[sec.name].Rows {
			for name := range strings.SplitSeq(contenders, ",") {
				cell, ok := row.Cells[name]
				if (&client{name: name}).takes(sec, sec.trials[i]) && (!ok || cell.Error != "") {
					t.Errorf("%s, %s in %s: %s has %+v", sec.name, row.Label, row.Type, name, cell)
				}
			}
		}
	}
}

func TestEverydayRowsInGo(t *testing.T) {
	measuresEveryRow(t, "other-products,solvers,batches,cpu-solvers,small-solvers,cpu-batches,cpu-operations,gonum-switch,order,fft,cpu-order,cpu-fft,"+
		"decompositions,gonumlapack,cpu-eig,sparse,cpu-sparse",
		"opencl,cpu,cpu-2,cpu-product,gonum,gonumblas-cpu,gonumlapack", "-opencl", "cpu")
}

func TestEverydayRowsInSciPy(t *testing.T) {
	for _, python := range []string{"python3", "/usr/bin/python3"} {
		// With no requests, the worker only says whether it has OpenBLAS.
		greeting, _ := exec.CommandContext(t.Context(), python, "-c", scipyWorker, "", "lapack").Output()
		if strings.HasPrefix(string(greeting), `{"about"`) {
			measuresEveryRow(t, "cpu-solvers,cpu-batches,cpu-operations,cpu-order,cpu-fft,cpu-sparse", "cpu,lapack,scipy,numpy-1", "-python", python)
			return
		}
	}
	t.Skip("no Python has SciPy with OpenBLAS")
}

func TestEverydayRowsInNode(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip(err)
	}
	kit := bundle(t, "worker.js", "worker.cjs", api.BuildOptions{
		Platform: api.PlatformNode, MainFields: []string{"module", "main"}, External: []string{"webgpu"},
	}, "../web/node_modules/@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm")
	measuresEveryRow(t, "wasm-solvers,cpu-batches,wasm-narrow,cpu-eig", "wasm-cpu,ml-matrix,tfjs-wasm", "-kit", kit)
}

func TestTablesKeepLossesAndFailures(t *testing.T) {
	row := func(label string, cells map[string]Cell) Row { return Row{label, "float32", 4e9, cells} }
	results := Results{"float32": {Missing: []string{"jax"}, Rows: []Row{
		row("2048²", map[string]Cell{"opencl": {Seconds: 1e-3}, "pytorch": {Seconds: 2e-3}, "clblast": {Error: "a|b"}}),
		row("4096²", map[string]Cell{"opencl": {Seconds: 4e-3}, "pytorch": {Seconds: 2e-3}, "clblast": {Seconds: 8e-3}}),
	}}}
	text, err := results.fill("<!-- generated: float32 -->\n<!-- end -->")
	for _, piece := range []string{
		"| 2048² | 4.00 | 2.00 | failed | 2.00 |  |", "| 4096² | 1.00 | 2.00 | 0.500 | **0.50** | 2.00 |",
		`CLBlast failed on 2048²: a\|b`, "jax-js was not found",
	} {
		if err != nil || !strings.Contains(text, piece) {
			t.Errorf("no %q (%v) in\n%s", piece, err, text)
		}
	}
	var chart struct {
		Lines []struct{} `xml:"g"`
	}
	if err := xml.Unmarshal([]byte(results.chart()), &chart); err != nil || len(chart.Lines) != 3 {
		t.Errorf("the chart has %d lines, want 3: %v", len(chart.Lines), err)
	}
}

// A results file of any release must line up with a new run, row by row.
func TestStoredResultsHaveTheRowsOfARun(t *testing.T) {
	results, err := loadResults("results.json")
	if err != nil {
		t.Fatal(err)
	}
	for name := range results {
		if !slices.ContainsFunc(sections(1, 1), func(sec section) bool { return sec.name == name }) {
			t.Errorf("a run has no section %s", name)
		}
	}
	for _, sec := range sections(1, 1) {
		if results[sec.name] == nil {
			t.Errorf("results.json lacks section %s", sec.name)
			continue
		}
		for _, row := range results[sec.name].Rows {
			isRow := func(c benchmark.Case) bool { return c.Label == row.Label && c.Type == row.Type }
			hasRow := func(t trial) bool { return slices.ContainsFunc(t.series(), isRow) }
			if len(sec.trials) > 0 && !slices.ContainsFunc(sec.trials, hasRow) {
				t.Errorf("a run of %s does not measure %s in %s", sec.name, row.Label, row.Type)
			}
		}
	}
}
