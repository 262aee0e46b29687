package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyTestedVersionsOfGoLoseTheirLineTables(t *testing.T) {
	for goVersion, want := range map[string]bool{
		"go1.26.0": true, "go1.26.8": true,
		"go1.25.3": false, "go1.99.0": false, "go1.26.1-X:nogreenteagc": false, "devel go1.27-abcdef": false, "": false,
	} {
		if got := knowsLineTables(goVersion); got != want {
			t.Errorf("%q: got %v, want %v", goVersion, got, want)
		}
	}
}

func TestAProgramRunsWithoutItsLineTables(t *testing.T) {
	p := &project{debug: true}
	if err := p.locate(t.Context()); err != nil {
		t.Fatal(err)
	}
	if !knowsLineTables(p.goVersion) {
		t.Skipf("%s keeps its line tables: see testedGoVersions", p.goVersion)
	}
	linked, err := p.compileWasm(t.Context(), module{file: "tables.wasm", program: "./web/build/testdata/tables"})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name, goVersion string
		hasLines        bool
		output          string
	}{
		{"tested", p.goVersion, false, "500500 true main.main false"},
		{"untested", "go1.99.0", true, "500500 true main.main true"},
	} {
		t.Run(c.name, func(t *testing.T) {
			wasm, err := shrink(linked, c.goVersion)
			if err != nil {
				t.Fatal(err)
			}
			if got := bytes.Contains(wasm, []byte("tables/main.go")); got != c.hasLines {
				t.Errorf("the presence of the source file's name is %v", got)
			}
			if got := runInNode(t, p, wasm); got != c.output {
				t.Errorf("the program printed %q, want %q", got, c.output)
			}
		})
	}
}

func runInNode(t *testing.T, p *project, wasm []byte) string {
	t.Helper()
	node, err := exec.LookPath("node")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	path := filepath.Join(t.TempDir(), "program.wasm")
	if err := os.WriteFile(path, wasm, 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), node, filepath.Join(p.goRoot, "lib", "wasm", "wasm_exec_node.js"), path)
	cmd.Env = []string{} // Go's wasm has room for only a few kilobytes of environment
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return strings.TrimSpace(string(out))
}
