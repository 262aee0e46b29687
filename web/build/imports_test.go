package main

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

// In a cycle of imports, a module can run before one that it needs. Imports of
// types are gone by run time, and so are absent from esbuild's account.
func TestRunTimeImportsHaveNoCycle(t *testing.T) {
	p := new(project)
	if err := p.locate(t.Context()); err != nil {
		t.Fatal(err)
	}
	result := api.Build(api.BuildOptions{
		AbsWorkingDir: p.web(), EntryPoints: []string{"src/index.ts"}, Plugins: []api.Plugin{p.goSupport()},
		Bundle: true, Format: api.FormatESModule, Metafile: true,
	})
	var metafile struct {
		Inputs map[string]struct{ Imports []struct{ Path string } }
	}
	if err := json.Unmarshal([]byte(result.Metafile), &metafile); err != nil || len(metafile.Inputs["src/index.ts"].Imports) == 0 {
		t.Fatalf("esbuild listed no imports: %v, %v", err, result.Errors)
	}

	finished := map[string]bool{}
	var visit func(file string, importers []string)
	visit = func(file string, importers []string) {
		if start := slices.Index(importers, file); start >= 0 {
			t.Fatalf("a cycle: %s → %s", strings.Join(importers[start:], " → "), file)
		}
		if finished[file] {
			return
		}
		for _, imported := range metafile.Inputs[file].Imports {
			visit(imported.Path, append(importers, file))
		}
		finished[file] = true
	}
	for _, file := range slices.Sorted(maps.Keys(metafile.Inputs)) {
		visit(file, nil)
	}
}
