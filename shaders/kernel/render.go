package kernel

import (
	"slices"
	"strings"
)

// render returns the whole program around body: parameters, bindings, and the
// accessors and library functions that it names.
func (k *definition) render(body string, lanes int) *Program {
	var w Writer
	l := newLinker(k, body)
	body = l.resolve(body, k.elem)
	if k.p.Lang == WGSL && l.packedDot {
		w.Put("requires packed_4x8_integer_dot_product;\n")
	}
	for _, c := range k.constants {
		w.Put("const $0 = $1u;", c.name, c.value)
	}
	w.Put("\nstruct Params {")
	for i := 0; i < len(k.fields); i += 4 {
		w.Put("  $0,", List(4, func(j int) string { return k.fields[i+j] + ": u32" }))
	}
	w.Put("}\n")

	writes := make([]bool, k.bindings)
	for _, o := range k.operands {
		writes[o.binding] = writes[o.binding] || o.write
	}
	k.declareBindings(&w, writes)
	w.Put("@group(0) @binding($0) var<uniform> p: Params;\n", len(writes))
	w.WriteString(l.linked.String())
	w.Put(body)
	call := callRun
	if slices.Contains(k.fields, memberGroupsParam) {
		call = callRunOnMember
	}
	w.Put(`@compute @workgroup_size($0)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
$1
}`, lanes, call)

	source := w.String()
	if k.p.Lang == WGSL {
		source = dropDirectives(source)
	}
	return &Program{Name: k.name + "_" + k.elem.String(), Source: source, Writes: writes, Invocations: lanes, elem: k.elem}
}

// dropDirectives removes the lines meant for OpenCL's preprocessor.
func dropDirectives(source string) string {
	var b strings.Builder
	for line := range strings.Lines(source) {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") {
			b.WriteString(line)
		}
	}
	return b.String()
}
