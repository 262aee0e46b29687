package kernel

import "github.com/tilemat/tilemat/internal/driver"

// This file reaches the memory behind an operand, where the languages differ.
//
// OpenCL casts a buffer to whatever each operand needs. WGSL gives a binding one
// element type, so it is an array of chunks of 1, 2 or 4 words, which operands
// take apart and put together.

// chunk returns the words that o accesses at once.
func (o *operand) chunk() int {
	size := o.elem.Size()
	if o.wide {
		size *= 4
	}
	return min(size/4, 4)
}

// chunkOf returns the words in each element of a WGSL binding. A write may not
// share a chunk with another invocation's, so the narrowest output decides.
// A result of 0 means atomic words, in which lone halves can be written.
func (k *definition) chunkOf(binding int) int {
	widest, narrowest := 1, 4
	for i := range k.operands {
		if o := &k.operands[i]; o.binding == binding {
			widest = max(widest, o.chunk())
			if o.write {
				narrowest = min(narrowest, o.chunk())
			}
		}
	}
	return min(widest, narrowest)
}

var chunkTypes = [...]string{0: "atomic<u32>", 1: "u32", 2: "vec2u", 4: "vec4u"}

func (k *definition) declareBindings(w *Writer, writes []bool) {
	const declaration = "@group(0) @binding($0) var<storage, $1> $2: array<$3>;"
	modes := [...]string{"read", "read_write"}
	if k.p.Lang == WGSL {
		for i, write := range writes {
			w.Put(declaration, i, modes[Bit(write)], Expand("buffer$0", i), chunkTypes[k.chunkOf(i)])
		}
		return
	}
	for _, o := range k.operands {
		elem := k.p.concrete(o.elem)
		if o.elem == driver.Float16 {
			elem = "u16"
		}
		mode := modes[Bit(writes[o.binding])]
		w.Put(declaration, o.binding, mode, o.name+"_data", elem)
		if o.wide && k.p.Vectors(o.elem) {
			w.Put(declaration, o.binding, mode, o.name+"_data4", "vec4<"+elem+">")
		}
	}
}

// readWords returns the expression for the index-th run of count words in o's
// WGSL binding: a u32, or a vector of them.
func (k *definition) readWords(o *operand, count int, index string) string {
	switch chunk := k.chunkOf(o.binding); {
	case chunk == count:
		return Expand("buffer$0[$1]", o.binding, index)
	case count > 1:
		return Expand("vec$0u($1)", count, List(2, func(i int) string {
			return k.readWords(o, count/2, Expand("2u * ($0) + $1u", index, i))
		}))
	case chunk == 0:
		return Expand("atomicLoad(&buffer$0[$1])", o.binding, index)
	default:
		return Expand("buffer$0[($1) / $2u][($1) % $2u]", o.binding, index, chunk)
	}
}

// writeWords adds the statements that store value where readWords finds it.
func (k *definition) writeWords(w *Writer, o *operand, count int, index, value string) {
	switch chunk := k.chunkOf(o.binding); {
	case chunk == count:
		w.Put("  buffer$0[$1] = $2;", o.binding, index, value)
	case count == 1:
		w.Put("  atomicStore(&buffer$0[$1], $2);", o.binding, index, value)
	default:
		for i, half := range [...][2]string{2: {".x", ".y"}, 4: {".xy", ".zw"}}[count] {
			k.writeWords(w, o, count/2, Expand("2u * ($0) + $1u", index, i), value+half)
		}
	}
}

// rawLoad returns the body of a function that gives the element at "at".
func (k *definition) rawLoad(o *operand) string {
	switch half := o.elem == driver.Float16; {
	case k.p.Lang == OpenCL && half:
		return Expand("  return half_decode(u32($0_data[at]));", o.name)
	case k.p.Lang == OpenCL:
		return Expand("  return $0_data[at];", o.name)
	case half:
		return Expand("  return half_decode($0 >> (at % 2u * 16u));", k.readWords(o, 1, "at / 2u"))
	}
	return Expand("  return T_from_bits($0);", k.readWords(o, o.elem.Size()/4, "at"))
}

// rawStore returns the body of a function that stores v at "at".
func (k *definition) rawStore(o *operand) string {
	switch half := o.elem == driver.Float16; {
	case k.p.Lang == OpenCL && half:
		return Expand("  $0_data[at] = u16(half_encode(v));", o.name)
	case k.p.Lang == OpenCL:
		return Expand("  $0_data[at] = v;", o.name)
	case half:
		// The word's other half may belong to another invocation.
		return Expand(`  let shift = at % 2u * 16u;
  atomicAnd(&buffer$0[at / 2u], ~(0xffffu << shift));
  atomicOr(&buffer$0[at / 2u], half_encode(v) << shift);`, o.binding)
	}
	var w Writer
	w.Put("  let bits = T_bits(v);")
	k.writeWords(&w, o, o.elem.Size()/4, "at", "bits")
	return w.String()
}

// rawLoad4 is rawLoad for four elements.
func (k *definition) rawLoad4(o *operand) string {
	switch size := o.elem.Size(); {
	case k.p.Lang == OpenCL && size == 2:
		return Expand("  return half_decode4(bitcast<vec2u>($0_data4[at / 4u]));", o.name)
	case k.p.Lang == OpenCL && k.p.Vectors(o.elem):
		return Expand("  return $0_data4[at / 4u];", o.name)
	case k.p.Lang == OpenCL || size == 16:
		return Expand("  return T4($0);", List(4, func(i int) string { return Expand("$0_fetch(at + $1u)", o.name, i) }))
	case size == 2:
		return Expand("  return half_decode4($0);", k.readWords(o, 2, "at / 4u"))
	case size == 4:
		return Expand("  return bitcast<T4>($0);", k.readWords(o, 4, "at / 4u"))
	}
	return Expand(`  let lo = $0;
  let hi = $1;
  return T4(T_from_bits(lo.xy), T_from_bits(lo.zw), T_from_bits(hi.xy), T_from_bits(hi.zw));`,
		k.readWords(o, 4, "at / 2u"), k.readWords(o, 4, "at / 2u + 1u"))
}

// rawStore4 is rawStore for four elements.
func (k *definition) rawStore4(o *operand) string {
	var w Writer
	switch size := o.elem.Size(); {
	case k.p.Lang == OpenCL && size == 2:
		w.Put("  $0_data4[at / 4u] = bitcast<vec4<u16>>(half_encode4(v));", o.name)
	case k.p.Lang == OpenCL && k.p.Vectors(o.elem):
		w.Put("  $0_data4[at / 4u] = v;", o.name)
	case k.p.Lang == OpenCL || size == 16:
		for i, c := range Components {
			w.Put("  $0_deposit(at + $1u, v.$2);", o.name, i, c)
		}
	case size == 2:
		w.Put("  let bits = half_encode4(v);")
		k.writeWords(&w, o, 2, "at / 4u", "bits")
	case size == 4:
		w.Put("  let bits = bitcast<vec4u>(v);")
		k.writeWords(&w, o, 4, "at / 4u", "bits")
	default:
		w.Put("  let lo = vec4u(T_bits(v.x), T_bits(v.y));\n  let hi = vec4u(T_bits(v.z), T_bits(v.w));")
		k.writeWords(&w, o, 4, "at / 2u", "lo")
		k.writeWords(&w, o, 4, "at / 2u + 1u", "hi")
	}
	return w.String()
}
