package shaders

import "strings"

// render returns the whole program around body: parameters, bindings, and the
// accessors and library functions that it names.
func (k *kernel) render(body string, lanes int) *Program {
	var w writer
	l := newLinker(k, body)
	body = l.resolve(body, k.elem)
	if k.p.lang == WGSL && l.packedDot {
		w.put("requires packed_4x8_integer_dot_product;\n")
	}
	for _, c := range k.constants {
		w.put("const $0 = $1u;", c.name, c.value)
	}
	w.put("\nstruct Params {")
	for i := 0; i < len(k.fields); i += 4 {
		w.put("  $0,", list(4, func(j int) string {
			f := k.fields[i+j]
			return strings.TrimPrefix(f.owner+"_"+f.name, "_") + ": u32"
		}))
	}
	w.put("}\n")

	writes := make([]bool, len(k.pending.Buffers))
	for _, o := range k.operands {
		writes[o.binding] = writes[o.binding] || o.write
	}
	k.declareBindings(&w, writes)
	w.put("@group(0) @binding($0) var<uniform> p: Params;\n", len(writes))
	w.WriteString(l.linked.String())
	w.put(body)
	w.put(`@compute @workgroup_size($0)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  run(p.first_group + group.y * p.grid_width + group.x, lane);
}`, lanes)

	source := w.String()
	if k.p.lang == WGSL {
		source = dropDirectives(source)
	}
	return &Program{Name: k.name + "_" + k.elem.String(), Source: source, Writes: writes, Invocations: lanes}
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
