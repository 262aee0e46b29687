package kernel

import "github.com/tilemat/tilemat/internal/driver"

// This file declares the buffers. operand.inc.wgsl explains the chunks of a WGSL binding.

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

// bufferDeclarations returns the storage bindings. WGSL has one for each buffer. For
// OpenCL, each operand gets pointers of its own type into its buffer.
func (k *definition) bufferDeclarations(writes []bool) (text string) {
	declare := func(binding int, name, elem string) {
		access := "read"
		if writes[binding] {
			access = "read_write"
		}
		text += driver.Sprintf("@group(0) @binding(%d) var<storage, %s> %s: array<%s>;\n", binding, access, name, elem)
	}
	if k.p.Lang == WGSL {
		for binding := range writes {
			declare(binding, driver.Sprintf("buffer%d", binding), chunkTypes[k.chunkOf(binding)])
		}
		return text
	}
	for _, o := range k.operands {
		elem := k.p.concrete(o.elem)
		if o.elem == driver.Float16 {
			elem = "u16"
		}
		declare(o.binding, o.name+"_data", elem)
		if o.wide && k.p.Vectors(o.elem) {
			declare(o.binding, o.name+"_data4", "vec4<"+elem+">")
		}
	}
	return text
}
