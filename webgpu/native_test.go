//go:build !js

package webgpu

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

func destroyOnly(b object)    { wgpu.BufferDestroy.Call(uintptr(b)) }
func destroyDevice(d *device) { d.release(d.handle, wgpu.DeviceDestroy) }

func expectRefusal(t *testing.T, paths []string, want string) {
	t.Helper()
	if err := findLibrary(paths, new(functions)); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a mention of %q", err, want)
	}
}

// The environment belongs to the program that imports the library.
var environmentAtStart = os.Environ()

func TestLoadingLeavesTheEnvironmentAlone(t *testing.T) {
	if _, err := loadInstance(); err != nil {
		t.Skip(err) // the suites of the back ends fail on that in CI
	}
	for _, variable := range os.Environ() {
		if !slices.Contains(environmentAtStart, variable) {
			t.Errorf("loading wgpu-native set %s", variable)
		}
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
	folder, err := os.MkdirTemp("", "wgpu")
	must(t, err)
	defer os.RemoveAll(folder) // unlike t.TempDir, this may fail, as it does on Windows for a loaded library
	for major, want := range map[string]string{"0": "Homebrew", "25": "is version 25, not 27", "27": "lacks wgpu"} {
		path := filepath.Join(folder, major+".so")
		cc := exec.Command("cc", "-shared", "-fPIC", "-x", "c", "-o", path, "-")
		cc.Stdin = strings.NewReader("unsigned wgpuGetVersion(void) { return " + major + " << 24; }")
		if out, err := cc.CombinedOutput(); err != nil {
			t.Skipf("the C compiler cannot make a library: %s", out)
		}
		expectRefusal(t, []string{path}, want)
	}
}

// The error, the installer and the manual must agree on each system's archive.
func TestEverySystemHasAnInstallStep(t *testing.T) {
	manual, err := os.ReadFile("../docs/devices.md")
	if err != nil {
		t.Skip("not run from a checkout:", err)
	}
	installer, err := os.ReadFile("../scripts/wgpu-native.sh")
	must(t, err)
	if !strings.HasPrefix(release, fmt.Sprintf("v%d.", libraryVersion)) || !strings.Contains(string(installer), "release="+release) {
		t.Errorf("the binding, its release %s and the installer disagree", release)
	}
	for system, library := range map[string]string{"linux": "libwgpu_native.so", "darwin": "libwgpu_native.dylib", "windows": "wgpu_native.dll"} {
		for _, arch := range []string{"amd64", "arm64"} {
			step, url := installStep(system, arch), archiveURL(system, arch)
			if !strings.Contains(step, url) || !strings.Contains(step, "lib/"+library) || !strings.Contains(string(manual), url) {
				t.Errorf("on %s/%s the step is %q, and the manual should name %s", system, arch, step, url)
			}
		}
	}
	if step := installStep("freebsd", "amd64"); strings.Contains(step, "https:") {
		t.Errorf("a system that cannot load the library is told to %s", step)
	}
}

func TestDamagedDXCIsPassedOver(t *testing.T) {
	folder := t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, "dxcompiler.dll"), []byte("not a library"), 0o600))
	var extras instanceExtras
	if extras.preferDXC([]string{t.TempDir(), folder}); extras != (instanceExtras{}) {
		t.Errorf("chose %+v", extras)
	}
}

func TestDXCIsPreferred(t *testing.T) {
	folder, err := filepath.Abs("../web/node_modules/webgpu/dist/win32-" + strings.Replace(runtime.GOARCH, "amd", "x", 1))
	must(t, err)
	if _, err := os.Stat(folder); err != nil || runtime.GOOS != "windows" {
		t.Skip("needs Windows, and the copy of DXC in the npm package webgpu")
	}
	var extras instanceExtras
	extras.preferDXC([]string{t.TempDir(), folder})
	if path := unsafe.String(extras.dxcPath.data, extras.dxcPath.length); extras.dx12Compiler != compilerDXC || filepath.Dir(path) != folder {
		t.Errorf("chose compiler %d at %q", extras.dx12Compiler, path)
	}
}
