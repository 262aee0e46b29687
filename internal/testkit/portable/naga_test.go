package portable

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The targets of translate.mjs, which are also the extensions of its files.
const (
	hlslForFXC = "fxc.hlsl"
	hlslForDXC = "dxc.hlsl"
	msl        = "metal"
	spirv      = "spv"
)

// translations is a folder of naga's output.
type translations string

func translate(t *testing.T, kernels []*kernel, targets ...string) translations {
	t.Helper()
	requireProgram(t, "node", "make deps")
	_, err := os.Stat(filepath.Join(root, "web/node_modules/naga-wasm"))
	requireTool(t, err, "make deps")
	folder := workFolder(t)
	for _, k := range kernels {
		must(t, os.WriteFile(filepath.Join(folder, k.name+".wgsl"), []byte(k.source), 0o600))
	}
	command{args: append([]string{"node", "translate.mjs", folder}, targets...)}.mustRun(t)
	return translations(folder)
}

// file returns the path of a kernel's translation, or why there is none.
func (folder translations) file(k *kernel, target string) (string, error) {
	path := filepath.Join(string(folder), k.name+"."+target)
	if complaint, err := os.ReadFile(path + ".error"); err == nil {
		return "", errors.New(string(complaint))
	}
	_, err := os.Stat(path)
	return path, err
}

// check returns what is wrong with a kernel's translation.
func (folder translations) check(t *testing.T, k *kernel, target string) error {
	path, err := folder.file(k, target)
	if err != nil || target != spirv {
		return err
	}
	if output, err := (command{args: []string{"spirv-val", "--target-env", "vulkan1.1", path}}).run(t); err != nil {
		return fmt.Errorf("spirv-val: %w\n%s", err, output)
	}
	return nil
}

func TestEveryKernelTranslates(t *testing.T) {
	requireProgram(t, "spirv-val", "make deps")
	kernels, targets := planAll(t, webgpuDevices()).kernels, []string{hlslForFXC, hlslForDXC, msl, spirv}
	folder := translate(t, kernels, targets...)
	for _, k := range kernels {
		for _, target := range targets {
			if err := folder.check(t, k, target); err != nil {
				t.Errorf("%s, planned for %s, as %s: %v", k.name, k.device.Name, target, err)
			}
		}
	}
	t.Logf("translated %d kernels", len(kernels))
}

// handWritten returns a kernel with the given declarations and statements.
func handWritten(name, declarations, statements string) *kernel {
	return &kernel{name: name, source: `struct Params { first_group: u32, grid_width: u32, n: u32, unused: u32 }
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
@group(0) @binding(1) var<uniform> p: Params;
` + declarations + `
@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  ` + statements + "\n}\n"}
}

func expectComplaint(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a complaint about %q", err, want)
	}
}

func TestFaultyKernelsDoNotTranslate(t *testing.T) {
	requireProgram(t, "spirv-val", "make deps")
	mistyped := handWritten("mistyped", "", "data[lane] = f32(lane);")
	// This one is valid WGSL, and so is refused only by the writer for each target.
	unbound := handWritten("unbound", "override scale: u32;", "data[lane] = scale;")
	sound := handWritten("sound", "", "data[lane] = p.n;")
	targets := []string{hlslForFXC, hlslForDXC, msl, spirv}
	folder := translate(t, []*kernel{mistyped, unbound, sound}, targets...)
	for _, target := range targets {
		must(t, folder.check(t, sound, target))
		expectComplaint(t, folder.check(t, mistyped, target), "f32")
		expectComplaint(t, folder.check(t, unbound, target), "verride")
	}

	// A module that lacks its last instruction is for spirv-val to refuse.
	path, _ := folder.file(sound, spirv)
	module, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, module[:len(module)-4], 0o600))
	expectComplaint(t, folder.check(t, sound, spirv), "OpFunctionEnd")
}
