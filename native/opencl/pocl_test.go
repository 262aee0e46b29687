package opencl

import (
	"testing"

	"github.com/tilemat/tilemat/shaders"
)

func TestKernelsBuildWithoutPoCLsHeaderOrElseWithIt(t *testing.T) {
	devices, err := discover()
	if err != nil {
		t.Skip(err) // the suites of the back ends fail on that in CI
	}
	for _, d := range devices {
		h, err := newHardware(d, false)
		if err != nil {
			t.Fatal(err)
		}
		defer h.Close()
		if !h.skipsHeader {
			continue
		}
		for _, c := range []struct {
			statement    string
			fails, skips bool
		}{
			{"data[0] = fma(sin(data[1]), dot(vec2f(data[2]), vec2f(1.0)), f32(min(u32(data[3]), lane))); workgroupBarrier();", false, true},
			{"opencl { data[0] = nonsense; }", true, true},
			{"opencl { data[0] = cbrt(data[1]); }", false, false}, // which no family has
		} {
			_, _, err := h.Compile(&shaders.Program{Name: "sample", Invocations: 1, Source: `
@group(0) @binding(0) var<storage, read_write> data: array<f32>;
@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  data[4] = 0.0;
  ` + c.statement + "\n}"})
			if (err != nil) != c.fails || h.skipsHeader != c.skips {
				t.Errorf("%s: error %v, and skipping the header is %v", c.statement, err, h.skipsHeader)
			}
		}
	}
}
