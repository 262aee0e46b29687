package clc

import (
	"strings"
	"testing"
)

func translateBody(body string) (string, error) {
	return Translate(`struct Params { n: u32 }
@group(0) @binding(0) var<storage, read_write> data: array<f32>;
@group(0) @binding(1) var<uniform> p: Params;
var<workgroup> best: u32;
fn first() -> f32 { return data[p.n]; }
@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  data[0] = first();
` + body + "\n}")
}

// The conformance suite runs translated kernels. These are the places where the
// same text would mean something else in C.
func TestWhereTheLanguagesDiffer(t *testing.T) {
	for wgsl, c := range map[string]string{
		"let x = 0.1;":                         "const float x = 0.1f;",
		"let x = f64(1) * 0.1;":                "* 0.1;",
		"let x = min(lane, 4);":                "min(lane, (uint)4)",
		"let x = 1u; { let x = x + 1u; }":      "const uint x_ = x + 1u;",
		"let half = 2u;":                       "const uint half_ = 2u;",
		"var v: vec4f;":                        "float4 v = (float4)(0);",
		"var a: array<array<u32, 2>, 3>;":      "uint a[3][2] = {0};",
		"let x = u32(data[1]);":                "convert_uint_sat(data[1])",
		"let x = abs(i32(lane)) - 5;":          "as_int(abs((int)(lane))) - 5",
		"let x = (lane & 1u) == 0u;":           "const bool x = (lane & 1u) == 0u;",
		"let x = lane - (lane - 1u);":          "lane - (lane - 1u)",
		"let x = select(1.0, 2.0, lane > 0u);": "(lane > 0u) ? 2.0f : 1.0f",
		"let x = vec2u(vec2u() == vec2u(1u));": "convert_uint2(-(",
		"let x = workgroupUniformLoad(&best);": "uniform_load_uint(&(*best))",
		"opencl { data[1] = p->n; }":           "data[1] = p->n;",
		"":                                     "first(data, p)",
	} {
		if got, err := translateBody(wgsl); err != nil || !strings.Contains(got, c) {
			t.Errorf("%s\nwant %s in (%v):\n%s", wgsl, c, err, got)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for _, body := range []string{"let x = missing(lane);", "let x: mat2 = 1;", "let x = p.absent;", "let x = (1;"} {
		if _, err := translateBody(body); err == nil || !strings.Contains(err.Error(), "line 9") {
			t.Errorf("%s gives %v", body, err)
		}
	}
}
