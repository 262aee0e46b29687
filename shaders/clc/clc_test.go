package clc

import (
	"slices"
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

func TestFloat64IsEnabledOnlyWhereItIsUsed(t *testing.T) {
	for wgsl, want := range map[string]bool{
		"let doubled = 2u * lane;":                   false,
		"let double = 2u * lane;":                    false,
		"opencl { uint doubled = 2 * lane; }":        false,
		"opencl { /* no double */ } // nor a double": false,
		"opencl { // no double\n}":                   false,
		"let x = f64(lane);":                         true,
		"var v: vec2<f64>;":                          true,
		"opencl { double2 v; }":                      true,
		"opencl { data[1] = convert_double(lane); }": true,
	} {
		if got, err := translateBody(wgsl); err != nil || strings.Contains(got, "cl_khr_fp64") != want {
			t.Errorf("%s\nwant cl_khr_fp64 to be %v in (%v):\n%s", wgsl, want, err, got)
		}
	}
}

func TestCommentsAndStringsInCAreNotCode(t *testing.T) {
	for _, c := range []string{"/* } best */", "// } best\n", `asm("} best");`} {
		got, err := translateBody("opencl { " + c + " data[1] = 7; }")
		if err != nil || !strings.Contains(got, "data[1] = 7;") || strings.Contains(got, "local uint best") {
			t.Errorf("%s gives (%v):\n%s", c, err, got)
		}
	}
}

// namedEverywhere gives the name to each kind of thing that can have one.
var namedEverywhere = []string{
	"const NAME = 1u; ENTRY(group: vec3u, lane: u32) { _ = NAME; }",
	"var<workgroup> NAME: u32; ENTRY(group: vec3u, lane: u32) { NAME = 1u; }",
	"fn NAME() {} ENTRY(group: vec3u, lane: u32) { NAME(); }",
	"struct NAME { n: u32 } ENTRY(group: vec3u, lane: u32) { var v: NAME; v = NAME(1u); }",
	"struct S { NAME: u32 } ENTRY(group: vec3u, lane: u32) { _ = S(1u).NAME; }",
	"fn f(NAME: u32) -> u32 { return NAME; } ENTRY(group: vec3u, lane: u32) { _ = f(1u); }",
	"ENTRY(group: vec3u, lane: u32) { let NAME = 1u; _ = NAME; }",
	"ENTRY(group: vec3u, NAME: u32) { _ = NAME; }",
}

func TestNamesThatOpenCLTakesAreChanged(t *testing.T) {
	for _, name := range strings.Fields(`restrict read_only size_t image2d_t uchar16 float3 double8 ulong2 M_PI FLT_MAX
		CLK_LOCAL_MEM_FENCE cl_khr_fp64 as_float convert_int4 atomic_add vload4 native_exp half_sqrt get_global_id
		rotate remainder mad fabs mul_hi parameters buffer0`) {
		for _, text := range namedEverywhere {
			wgsl := strings.NewReplacer("NAME", name, "ENTRY", "@compute @workgroup_size(1) fn main").Replace(text)
			got, err := Translate(wgsl)
			if err != nil || slices.Contains(wordPattern.FindAllString(got, -1), name) {
				t.Errorf("%s gives (%v):\n%s", wgsl, err, got)
			}
		}
	}
}

func TestChangedNamesStayDistinct(t *testing.T) {
	for wgsl, c := range map[string]string{
		"let half = 1u; let half_ = 2u; _ = half + half_;":         "half_ + half__",
		"let x = 1u; { let x = 2u; let x_ = 3u; _ = x + x_; }":     "x_ + x__",
		"let x_ = 1u; let x = 2u; { let x = 3u; _ = x + x_; }":     "x__ + x_",
		"let doubled = 1u; let halfway = 2u; _ = doubled+halfway;": "doubled + halfway",
	} {
		if got, err := translateBody(wgsl); err != nil || !strings.Contains(got, c) {
			t.Errorf("%s\nwant %s in (%v):\n%s", wgsl, c, err, got)
		}
	}
}
