package portable

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

// hlslCompiler is one of Microsoft's compilers. Both come with the npm package webgpu.
type hlslCompiler struct{ name, library, target string }

var (
	fxc = hlslCompiler{"FXC", "d3dcompiler_47.dll", hlslForFXC}
	dxc = hlslCompiler{"DXC", "dxcompiler.dll", hlslForDXC}
)

// zeroing matches the code by which naga clears workgroup memory, over which FXC
// is very slow. wgpu-native has naga leave it out, but naga's npm package has no
// such option, so it is cut out here. DXC gets it, as it does from Firefox.
var zeroing = regexp.MustCompile(`\n    if \(lane == 0\) \{\n(        \w+ = \(.*\)0;\n)+    \}\n    GroupMemoryBarrierWithGroupSync\(\);`)

// direct3D compiles translated kernels under Wine.
type direct3D struct {
	wine   *wine
	hlslc  string
	folder translations
}

func (d *direct3D) compile(t *testing.T, compiler hlslCompiler, k *kernel) error {
	t.Helper()
	path, err := d.folder.file(k, compiler.target)
	must(t, err)
	if compiler == fxc && strings.Contains(k.source, "var<workgroup>") {
		hlsl, err := os.ReadFile(path)
		must(t, err)
		if !zeroing.Match(hlsl) {
			t.Fatal("naga no longer clears workgroup memory in the way that this test knows")
		}
		must(t, os.WriteFile(path, zeroing.ReplaceAll(hlsl, nil), 0o600))
	}
	library, err := filepath.Abs(filepath.Join(root, "web/node_modules/webgpu/dist/win32-x64", compiler.library))
	must(t, err)
	if output, err := d.wine.command(d.hlslc, library, path).run(t); err != nil {
		return fmt.Errorf("%w\n%s", err, warning.ReplaceAllString(output, ""))
	}
	return nil
}

var warning = regexp.MustCompile(`.*: warning .*\n`)

// slowForFXC picks out the elementary functions of emulated complex128 by their
// length. They have no barrier, and would nearly double the time of the test.
func slowForFXC(k *kernel) bool {
	return strings.HasPrefix(k.name, "map_complex128") && len(k.source) > 13<<10
}

func TestDirect3D(t *testing.T) {
	w := newWine(t)
	kernels := planAll(t, direct3DDevices()).kernels
	divergent := handWritten("divergent", "var<workgroup> memory: array<u32, 64>;",
		"for (var i = lane; i < p.n; i++) { memory[lane] = i; workgroupBarrier(); data[i] = memory[63u - lane]; }")
	greedy := handWritten("greedy", "var<workgroup> memory: array<u32, 8200>;",
		"memory[p.n + lane] = lane; workgroupBarrier(); data[lane] = memory[lane];")
	d := &direct3D{
		wine:   w,
		hlslc:  w.build(t, "./internal/testkit/portable/hlslc"),
		folder: translate(t, append(kernels, divergent, greedy), hlslForFXC, hlslForDXC),
	}
	t.Run("faults", func(t *testing.T) {
		expectComplaint(t, d.compile(t, fxc, divergent), "X3663")
		expectComplaint(t, d.compile(t, dxc, greedy), "Shared Memory")
	})
	for _, compiler := range []hlslCompiler{fxc, dxc} {
		t.Run(compiler.name, func(t *testing.T) {
			for _, k := range kernels {
				t.Run(k.name, func(t *testing.T) {
					if compiler == fxc && slowForFXC(k) && !drivertest.Full() {
						t.Skip("takes FXC up to a minute; set TILEMAT_TEST_FULL")
					}
					t.Parallel()
					if err := d.compile(t, compiler, k); err != nil {
						t.Errorf("as planned for %s: %v", k.device.Name, err)
					}
				})
			}
		})
	}
}
