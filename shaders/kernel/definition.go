package kernel

import (
	"strconv"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/template"
)

// definition is a key sorted out for rendering. Besides the key it looks only at
// what never changes for a Planner: the language, and how the device computes each type.
type definition struct {
	p      *Planner
	source *Source
	elem   driver.DType

	constants []declaration
	operands  []operand
	scalars   []scalar
	bindings  int
	// fields names each word of the parameters.
	fields []string
	// values is all that the template sees.
	values template.Values
}

type scalar struct {
	name string
	elem driver.DType
}

// operand is what the source text depends on in a driver.Operand.
type operand struct {
	name                    string
	elem                    driver.DType
	binding                 int
	write, wide, structured bool
	// mayAlias is set for an input that lies either in its own binding or in the output's.
	mayAlias bool
}

func (p *Planner) define(key *key) *definition {
	k := &definition{p: p, source: key.source, elem: key.elem}
	k.fields = []string{firstGroupParam: "first_group", gridWidthParam: "grid_width"}
	k.values = template.Values{"opencl": p.Lang == OpenCL, "software": p.Software()}
	k.describeType(k.values, "T", key.elem)
	bytes, generators := key.bytes, key.generators
	for _, d := range key.declarations {
		switch d.kind {
		case constantKind:
			k.constants = append(k.constants, d)
			k.values[d.name] = d.value
		case intKind:
			k.values[d.name] = d.value
		case boolKind:
			k.values[d.name] = d.value != 0
		case textKind:
			k.values[d.name], bytes = string(bytes[:d.value]), bytes[d.value:]
		case codeKind:
			k.values[d.name] = generators[0].write(bytes[:d.value])
			bytes, generators = bytes[d.value:], generators[1:]
		case paramKind:
			k.fields = append(k.fields, d.name)
		case scalarKind:
			s := scalar{d.name, driver.DType(d.value)}
			k.scalars, k.fields = append(k.scalars, s), append(k.fields, s.fields()...)
		case operandKind:
			k.addOperand(d.operand())
		}
	}
	for len(k.fields)%4 != 0 {
		k.fields = append(k.fields, "unused_"+strconv.Itoa(len(k.fields)%4))
	}
	return k
}

func (k *definition) addOperand(o operand) {
	k.operands = append(k.operands, o)
	k.bindings = max(k.bindings, o.binding+1)
	for _, field := range o.fields() {
		k.fields = append(k.fields, o.name+"_"+field)
	}
	k.describeOperand(k.values, &o)
}

// describeOperand tells a template about an operand.
func (k *definition) describeOperand(values template.Values, o *operand) {
	k.describeType(values, o.name, o.elem)
	values[o.name+".wide"] = o.wide
	values[o.name+".structured"] = o.structured
}

// describeType tells a template about the element type of an operand, or of T.
func (k *definition) describeType(values template.Values, owner string, t driver.DType) {
	values[owner+".type"] = TypeName(t)
	values[owner+".size"] = t.Size()
	values[owner+".half"] = t == driver.Float16
	values[owner+".double"] = t.Real() == driver.Float64
	values[owner+".complex"] = t.IsComplex()
	values[owner+".emulated"] = k.p.Emulated(t)
	values[owner+".vector"] = k.p.Vectors(t)
}

// program renders the template and links it.
func (k *definition) program(lanes int) (*Program, error) {
	body, err := template.Render(k.source.files, k.source.name+".wgsl", k.values)
	if err != nil {
		return nil, err
	}
	return k.link(body, lanes)
}
