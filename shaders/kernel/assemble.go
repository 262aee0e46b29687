package kernel

import (
	"slices"
	"strings"

	"github.com/tilemat/tilemat/internal/driver"
)

// entryPoint calls a kernel's run. A launch may be one of several, and its grid
// has two dimensions only because each is limited.
const entryPoint = `@compute @workgroup_size(%d)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
%s
}
`

// link returns the whole program around body: constants, parameters, bindings,
// and the accessors and library functions that it names.
func (k *definition) link(body string, lanes int) (*Program, error) {
	l, err := newLinker(k, body)
	if err != nil {
		return nil, err
	}
	body = l.resolve(body, k.elem)
	writes := make([]bool, k.bindings)
	for _, o := range k.operands {
		writes[o.binding] = writes[o.binding] || o.write
	}

	var source string
	if k.p.Lang == WGSL && l.packedDot {
		source = "requires packed_4x8_integer_dot_product;\n\n"
	}
	for _, c := range k.constants {
		source += driver.Sprintf("const %s = %du;\n", c.name, c.value)
	}
	source += "\nstruct Params {\n"
	for i := 0; i < len(k.fields); i += 4 {
		source += "  " + strings.Join(k.fields[i:i+4], ": u32, ") + ": u32,\n"
	}
	source += "}\n\n" + k.bufferDeclarations(writes)
	source += driver.Sprintf("@group(0) @binding(%d) var<uniform> p: Params;\n\n", len(writes))
	call := callRun
	if slices.Contains(k.fields, memberGroupsParam) {
		call = callRunOnMember
	}
	source += l.linked.String() + body + "\n" + driver.Sprintf(entryPoint, lanes, call)
	if k.p.Lang == WGSL {
		source = dropDirectives(source)
	}
	return &Program{Name: k.source.name + "_" + k.elem.String(), Source: source, Writes: writes, Invocations: lanes, elem: k.elem}, nil
}

// dropDirectives removes the lines meant for OpenCL's preprocessor.
func dropDirectives(source string) string {
	var b strings.Builder
	b.Grow(len(source))
	for line := range strings.Lines(source) {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") {
			b.WriteString(line)
		}
	}
	return b.String()
}
