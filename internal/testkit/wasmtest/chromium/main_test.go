//go:build !js

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// The program's odd exit code also shows that the runner does not swallow failures.
func TestUsersProgramMultipliesUnderStockSupport(t *testing.T) {
	if _, err := findBrowser(); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	program := filepath.Join(t.TempDir(), "multiply.wasm")
	build := exec.Command("go", "build", "-o", program, "./testdata/multiply")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if code, err := run([]string{program, "webgpu"}); code != 19 || err != nil {
		t.Errorf("the program ended with %d, %v; want 19", code, err)
	}
}
