package elementwise

import (
	"strconv"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// This file writes an expression as WGSL, a line for each instruction. For a·s + b in
// float32, with a and b as the inputs 0 and 1, that is:
//
//	fn value(batch: u32, i: u32, j: u32, x0: f32, x1: f32) -> f32 {
//	  let v0 = x0;
//	  let v1 = s0_value();
//	  let v2 = f32_fence(f32_mul(v0, v1));
//	  let v3 = x1;
//	  let v4 = f32_fence(f32_add(v2, v3));
//	  return v4;
//	}
//
//	fn value_at(batch: u32, i: u32, j: u32) -> f32 {
//	  return value(batch, i, j, in0_get(batch, i, j), in1_get(batch, i, j));
//	}

var generator = kernel.NewGenerator(func(encoded []byte) string { return functions(decode(encoded)) })

// instrSize is the length of an instruction in a kernel's key.
const instrSize = 6

// encode appends x's code, which is all that its text depends on.
func (x *Expression) encode(encoded []byte) []byte {
	for _, in := range x.code {
		op := in.Op
		if x.transposed && op == driver.Row {
			op = driver.Col
		} else if x.transposed && op == driver.Col {
			op = driver.Row
		}
		encoded = append(encoded, byte(op), byte(in.Type), in.A, in.B, in.C, in.Slot)
	}
	return encoded
}

func decode(encoded []byte) []driver.Instr {
	code := make([]driver.Instr, len(encoded)/instrSize)
	for at := range code {
		b := encoded[at*instrSize:]
		code[at] = driver.Instr{Op: driver.Opcode(b[0]), Type: driver.DType(b[1]), A: b[2], B: b[3], C: b[4], Slot: b[5]}
	}
	return code
}

// functions returns the text of value and value_at.
func functions(code []driver.Instr) string {
	var loadedTypes [driver.MaxInputs]string
	body := ""
	for at, in := range code {
		if in.Op == driver.Load {
			loadedTypes[in.Slot] = kernel.TypeName(in.Type)
		}
		if in.Op == driver.Take {
			body += take(in, at)
		}
		text := instruction(code, at)
		if in.Type != driver.Int32 && !in.Op.Definition().Exact {
			// The fence keeps the compiler from regrouping this with the next
			// instruction, so that (a + b) − b is computed as written.
			text = call(in.Type, "fence", text)
		}
		body += "  let " + variable(driver.Value(at)) + " = " + text + ";\n"
	}
	parameters, arguments := "", ""
	for slot, typeName := range loadedTypes {
		if typeName != "" {
			parameters += ", x" + strconv.Itoa(slot) + ": " + typeName
			arguments += ", " + inputNames[slot] + "_get(batch, i, j)"
		}
	}
	last := len(code) - 1
	result := kernel.TypeName(code[last].Type)
	return "fn value(batch: u32, i: u32, j: u32" + parameters + ") -> " + result + " {\n" +
		body +
		"  return " + variable(driver.Value(last)) + ";\n}\n\n" +
		"fn value_at(batch: u32, i: u32, j: u32) -> " + result + " {\n" +
		"  return value(batch, i, j" + arguments + ");\n}"
}

func variable(v driver.Value) string { return "v" + strconv.Itoa(int(v)) }

// call returns a call of one of the library's functions for the type t.
func call(t driver.DType, function, arguments string) string {
	return kernel.TypeName(t) + "_" + function + "(" + arguments + ")"
}

// instruction returns the value of code[at].
func instruction(code []driver.Instr, at int) string {
	in := code[at]
	a, b, c := variable(in.A), variable(in.B), variable(in.C)
	switch in.Op {
	case driver.Load:
		return "x" + strconv.Itoa(int(in.Slot))
	case driver.Scalar:
		return scalarNames[in.Slot] + "_value()"
	case driver.Row:
		return "i32(i)"
	case driver.Col:
		return "i32(j)"
	case driver.Convert:
		return conversion(in.Type, code[in.A].Type, a)
	case driver.Complex:
		return call(in.Type, "make", a+", "+b)
	case driver.Select:
		return "select(" + c + ", " + b + ", " + a + " != 0)"
	case driver.Take:
		return "taken" + strconv.Itoa(at)
	case driver.Random:
		return call(in.Type, "uniform", "threefry("+keyedArguments(in)+")")
	case driver.Shuffle:
		return "i32(shuffled(" + strconv.Itoa(driver.ShuffleRounds) + "u, " + keyedArguments(in) + "))"
	}

	// All the others are calls of the function that their row of the table names.
	definition, arguments := in.Op.Definition(), a
	if definition.Args == 2 {
		arguments += ", " + b
	}
	text := call(code[in.A].Type, definition.WGSL, arguments)
	if definition.Result == driver.TruthType {
		return "i32(" + text + ")"
	}
	return text
}

// take returns the statements that read an input at a computed place. As a u32, a
// negative index is out of range too.
func take(in driver.Instr, at int) string {
	taken, row, col := "taken"+strconv.Itoa(at), "u32("+variable(in.A)+")", "u32("+variable(in.B)+")"
	inRange := row + " < p." + rowsNames[in.Slot] + " && " + col + " < p." + colsNames[in.Slot]
	return "  var " + taken + " = " + kernel.TypeName(in.Type) + "();\n" +
		"  if (" + inRange + ") { " + taken + " = " + inputNames[in.Slot] + "_get(batch, " + row + ", " + col + "); }\n"
}

// keyedArguments returns the two arguments of Random or Shuffle, and its key.
func keyedArguments(in driver.Instr) string {
	key := "vec2u(p." + scalarNames[in.Slot] + "_0, p." + scalarNames[in.Slot+1] + "_0)"
	return "u32(" + variable(in.A) + "), u32(" + variable(in.B) + "), " + key
}

// conversion returns value, of type from, as type to.
func conversion(to, from driver.DType, value string) string {
	part := func(name string) string {
		text := call(from, name, value)
		if to.Real() == from.Real() {
			return text
		}
		return call(from.Real(), "to_"+kernel.TypeName(to.Real()), text)
	}
	if to.IsComplex() {
		return call(to, "make", part("re")+", "+part("im"))
	}
	return part("re")
}
