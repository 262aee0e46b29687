package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

// pageKit builds the browser's part of what `make bench-kit` does.
func pageKit(t *testing.T) string {
	t.Helper()
	if _, err := findChromium(os.Getenv("TILEMAT_CHROMIUM")); err != nil {
		t.Skip(err)
	}
	return bundle(t, "page.js", "page.js", api.BuildOptions{Format: api.FormatESModule, External: []string{"@tensorflow/tfjs-backend-wasm"}})
}

// bundle returns a kit with one script of web/bench, tilemat's wasm and any other files.
func bundle(t *testing.T, source, target string, options api.BuildOptions, files ...string) string {
	t.Helper()
	if _, err := os.Stat("../web/node_modules"); err != nil {
		t.Skip("run `make deps site`: ", err)
	}
	kit := t.TempDir()
	for _, path := range append(files, "../web/dist/tilemat.wasm", "../web/dist/tilemat-solvers.wasm") {
		contents, err := os.ReadFile(path)
		if err != nil {
			t.Skip("run `make deps site`: ", err)
		}
		if err := os.WriteFile(filepath.Join(kit, filepath.Base(path)), contents, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	options.EntryPoints, options.Outfile = []string{"../web/bench/" + source}, filepath.Join(kit, target)
	options.Bundle, options.Write = true, true
	if built := api.Build(options); len(built.Errors) > 0 {
		t.Fatal(built.Errors)
	}
	return kit
}

func TestProductInChromium(t *testing.T) {
	results := measured(t, "-kit", pageKit(t), "-sections", "cold,float32", "-libraries", "chromium,chromium-serial,chromium-tfjs", "-cases", "^(product, )?4² ")
	cold, warm := results["cold"], results["float32"]
	if cold == nil || warm == nil || len(cold.Missing)+len(warm.Missing) > 0 {
		t.Fatalf("a library did not start: %+v, %+v", cold, warm)
	}
	for name, c := range cold.Rows[0].Cells {
		lib := libraries[name]
		if c.First == 0 || lib.ours && (c.Kernels == nil || *c.Kernels == 0) || !lib.sumsCompiling && (c.Seconds == 0 || c.Open == 0) {
			t.Errorf("%s has %+v", name, c)
		}
		if about := cold.Libraries[name]; !strings.Contains(about, "in Chromium ") || strings.Contains(about, "unknown") {
			t.Errorf("%s is %q", name, about)
		}
	}
	if row := warm.Rows[0]; row.speedup("chromium", "chromium-tfjs") == 0 {
		t.Errorf("%s has no ratio: %v", row.Label, row.Cells)
	}
}
