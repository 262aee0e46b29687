//go:build !js

package tune_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tilemat/tilemat/internal/tune"
)

func TestStore(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	t.Setenv("TILEMAT_TUNING_DIR", dir)
	if got := restored(someGPU); got != nil {
		t.Errorf("restored %v from nothing", got)
	}
	path, err := tune.Save(someGPU, version1)
	// Later releases must look under the same name.
	if want := filepath.Join(dir, "tuning-opencl-3957609143.txt"); err != nil || path != want {
		t.Fatalf("saved to %s, not %s: %v", path, want, err)
	}
	if got := restored(someGPU); got == nil || *got != *version1Tiles() {
		t.Errorf("restored %v", got)
	}
	if files, _ := os.ReadDir(dir); len(files) != 1 {
		t.Errorf("saving left %v", files)
	}

	updated := *someGPU
	updated.Driver = "590.1"
	if got := restored(&updated); got != nil {
		t.Errorf("restored %v for another driver", got)
	}
	if err := os.WriteFile(path, []byte(version1[:90]), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := restored(someGPU); got != nil {
		t.Errorf("restored %v from half a file", got)
	}

	t.Setenv("TILEMAT_TUNING_DIR", path)
	if _, err := tune.Save(someGPU, version1); err == nil {
		t.Error("saved into a folder that is a file")
	}
}
