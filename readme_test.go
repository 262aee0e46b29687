//go:build !js

package tilemat_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadmeProgramPrintsWhatItSays(t *testing.T) {
	readme, err := os.ReadFile("README.md")
	if err != nil {
		t.Skip("not run from a checkout:", err)
	}
	_, program, _ := strings.Cut(string(readme), "```go\n")
	program, _, _ = strings.Cut(program, "```")
	want, _, _ := strings.Cut(program[strings.LastIndex(program, "// ")+len("// "):], "\n")

	path := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(path, []byte(program), 0o600); err != nil {
		t.Fatal(err)
	}
	got, err := exec.CommandContext(t.Context(), "go", "run", path).CombinedOutput()
	if err != nil || !strings.HasSuffix(string(got), want+"\n") {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}
