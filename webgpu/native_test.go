//go:build !js

package webgpu

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func destroyOnly(b object)    { wgpu.BufferDestroy.Call(uintptr(b)) }
func destroyDevice(d *device) { d.release(d.handle, wgpu.DeviceDestroy) }

func expectRefusal(t *testing.T, paths []string, want string) {
	t.Helper()
	if err := findLibrary(paths, new(functions)); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a mention of %q", err, want)
	}
}

func TestMissingOrDamagedLibrary(t *testing.T) {
	absent, damaged := filepath.Join(t.TempDir(), "absent"), filepath.Join(t.TempDir(), "damaged")
	must(t, os.WriteFile(damaged, []byte("not a library"), 0o600))
	expectRefusal(t, []string{absent}, "cannot find wgpu-native")
	expectRefusal(t, []string{absent, damaged, absent}, "cannot use wgpu-native")
	t.Setenv("TILEMAT_WGPU_LIBRARY", absent)
	if paths := searchPath(); len(paths) != 1 || paths[0] != absent {
		t.Errorf("with $TILEMAT_WGPU_LIBRARY set, the search is %q", paths)
	}
}

func TestLibraryOfAnotherVersion(t *testing.T) {
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip("making the library takes a C compiler")
	}
	for major, want := range map[string]string{"25": "is version 25", "27": "lacks wgpu"} {
		path := filepath.Join(t.TempDir(), "wgpu.so")
		cc := exec.Command("cc", "-shared", "-fPIC", "-x", "c", "-o", path, "-")
		cc.Stdin = strings.NewReader("unsigned wgpuGetVersion(void) { return " + major + " << 24; }")
		if out, err := cc.CombinedOutput(); err != nil {
			t.Skipf("the C compiler cannot make a library: %s", out)
		}
		expectRefusal(t, []string{path}, want)
	}
}
