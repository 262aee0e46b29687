package main

import (
	"encoding/xml"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"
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
	const prose = "Prose stays.\n<!-- generated: cpu-solvers -->\nstale\n<!-- end -->\n<!-- generated: goals -->\n<!-- end -->\n"
	if err := os.WriteFile(document, []byte(prose), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{
		{"run", "-sections", "cpu,wasm-cpu", "-libraries", "cpu,gonum,wasm-cpu", "-node", filepath.Join(folder, "absent"), "-shrink", "64", "-span", "1ms"},
		{"run", "-sections", "cpu-solvers", "-shrink", "64", "-span", "1ms"},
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
	for piece, want := range map[string]bool{"Prose stays.": true, "| svd, 16 |": true, "stale": false, "| gonum | 2× |  | not measured |": true} {
		if strings.Contains(string(text), piece) != want {
			t.Errorf("the presence of %q should be %v in\n%s", piece, want, text)
		}
	}
}

func TestTablesKeepLossesAndFailures(t *testing.T) {
	row := func(label string, cells map[string]Cell) Row { return Row{label, "float32", 4e9, cells} }
	results := Results{"float32": {Missing: []string{"jax"}, Rows: []Row{
		row("2048²", map[string]Cell{"opencl": {Seconds: 1e-3}, "pytorch": {Seconds: 2e-3}, "clblast": {Error: "a|b"}}),
		row("4096²", map[string]Cell{"opencl": {Seconds: 4e-3}, "pytorch": {Seconds: 2e-3}, "clblast": {Seconds: 8e-3}}),
	}}}
	text, err := results.fill("<!-- generated: float32 -->\n<!-- end --><!-- generated: goals -->\n<!-- end -->")
	for _, piece := range []string{
		"| 2048² | 4.00 | 2.00 | failed | 2.00 |  |", "| 4096² | 1.00 | 2.00 | 0.500 | **0.50** | 2.00 |",
		`CLBlast failed on 2048²: a\|b`, "jax-js was not found",
		"| cuBLAS | 0.85× | 0.500× | **short** |", "| CLBlast | 1.4× | 2.00× | met |",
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

func TestEveryGoalFindsItsRows(t *testing.T) {
	results := Results{}
	for _, sec := range sections(1, 1) {
		results[sec.name] = new(Section)
		for _, trial := range sec.trials {
			row := Row{trial.Label, trial.Type, trial.Work, map[string]Cell{}}
			for _, name := range sec.libraries {
				if (&client{name: name}).takes(sec, trial) {
					row.Cells[name] = Cell{Seconds: 1}
				}
			}
			results[sec.name].Rows = append(results[sec.name].Rows, row)
		}
	}
	for _, g := range goals() {
		if value, _ := g.reached(results); value == 0 && len(results[g.section].Rows) > 0 {
			t.Errorf("%s, against %s, cannot be measured", g.work, g.against)
		}
	}
}
