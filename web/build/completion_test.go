package main

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestProgramDeclarationsFollowImports(t *testing.T) {
	p := &project{root: t.TempDir()}
	files := tree{
		"web/dist/index.d.ts":               nil,
		"web/dist/index.js":                 nil,
		"web/playground/sandbox/api.ts":     []byte(`import type { A } from "./options.js"; import type { Matrix } from "tilemat";`),
		"web/playground/sandbox/options.ts": []byte(`import type { B } from "../shapes.js"; import type { C } from "./api.js";`),
		"web/playground/sandbox/worker.ts":  nil,
		"web/playground/shapes.ts":          nil,
	}
	if err := files.write(p.root); err != nil {
		t.Fatal(err)
	}
	texts, err := p.programDeclarations()
	want := []string{"/playground/sandbox/api.ts", "/playground/sandbox/options.ts", "/playground/shapes.ts", "/tilemat/index.d.ts"}
	if got := slices.Sorted(maps.Keys(texts)); err != nil || !slices.Equal(got, want) {
		t.Errorf("programDeclarations() = %q, %v, want %q", got, err, want)
	}
}

func TestTypeScriptIsBundledOncePerVersion(t *testing.T) {
	p := &project{root: t.TempDir()}
	for _, step := range []struct{ version, source, want string }{{"1", "old", "old"}, {"1", "new", "old"}, {"2", "new", "new"}} {
		files := tree{
			"package.json":  []byte(`{"main": "typescript.js", "version": "` + step.version + `"}`),
			"typescript.js": []byte(`alert("` + step.source + `")`),
		}
		if err := files.write(p.web("node_modules", "typescript")); err != nil {
			t.Fatal(err)
		}
		if script, err := p.typeScriptBundle(); err != nil || !strings.Contains(string(script), `alert("`+step.want+`")`) {
			t.Errorf("at %+v the bundle is %q, %v", step, script, err)
		}
	}
}
