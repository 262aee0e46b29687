//go:build !js

package tilemat_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// layers lists the module's folders from the top down. A package may import its own
// layer and those below. A folder that is not listed belongs with its parent.
var layers = [][]string{
	{"internal/testkit"}, // at the top, so that only tests can import it
	{"cmd", "wasm", "web", "bench", "examples"},
	{"blas", "fft", "linalg", "matio", "sparse"},
	{"."},
	{"internal/selfcheck", "internal/gonumroute", "internal/sparse"},
	{"internal/linalg", "internal/fft"},
	{"internal/lapack"},
	{"internal/blas"},
	{"internal/core"},
	{"internal/backend", "internal/tune", "internal/matfile"},
	{"webgpu", "native", "internal/cpu", "internal/small"},
	{"internal/gpu"},
	{"shaders"},
	{"internal/hostmem", "internal/pending"},
	{"internal/driver"},
	{"internal/half", "internal/testhook", "internal/elementary", "internal/version"},
}

func layerOf(t *testing.T, folder string) int {
	t.Helper()
	for listed := folder; ; listed = path.Dir(listed) {
		if i := slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, listed) }); i >= 0 {
			return i
		}
		if path.Dir(listed) == "." {
			t.Fatalf("%s is in no layer: add it to the list in imports_test.go", folder)
		}
	}
}

// The files are parsed, not built, so that those of every system are covered.
func TestImportsRunDownTheLayers(t *testing.T) {
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		base := path.Base(name)
		if entry.IsDir() && name != "." && (base == "node_modules" || base == "testdata" || base == "shared" || strings.HasPrefix(base, ".")) {
			return fs.SkipDir
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			if imported == "testing" && !strings.HasPrefix(name, "internal/testkit/") {
				t.Errorf("%s imports testing: support for tests belongs in internal/testkit", name)
			}
			folder, ours := strings.CutPrefix(imported, "github.com/tilemat/tilemat")
			if ours && layerOf(t, path.Clean("."+folder)) < layerOf(t, path.Dir(name)) {
				t.Errorf("%s imports %s, which is in a higher layer", name, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
