package kernel

import (
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
)

// key lists all that was declared for a kernel, but for the values that are passed
// at run time. A program is rendered from its key and cached under it, so two
// launches share a program only if they would render the same text.
type key struct {
	source       *Source
	elem         driver.DType
	declarations []declaration
	// bytes holds the text or code of each textKind declaration, one after another.
	bytes []byte
}

// declaration records one call of a Kernel's methods.
type declaration struct {
	name string
	// value is a number or a condition itself, an operand's binding, or the length of a text.
	value     int
	generator *Generator
	kind      declarationKind
	// elem is the type of an operand or scalar, and the rest describe an operand.
	elem                    driver.DType
	write, wide, structured bool
}

type declarationKind uint8

const (
	constantKind declarationKind = iota
	intKind
	boolKind
	textKind
	paramKind
	scalarKind
	operandKind
)

func (k *key) reset(source *Source, elem driver.DType) {
	k.source, k.elem, k.declarations, k.bytes = source, elem, k.declarations[:0], k.bytes[:0]
}

func (k *key) add(d declaration) { k.declarations = append(k.declarations, d) }

// hash leaves out the names and most of what seldom differs: equal has the last word.
func (k *key) hash() uint32 {
	const prime = 16777619 // of the FNV hash
	h := uint32(k.elem)
	for i := range k.declarations {
		d := &k.declarations[i]
		h = (h ^ uint32(d.value) ^ uint32(d.elem)<<16) * prime
	}
	for _, b := range k.bytes {
		h = (h ^ uint32(b)) * prime
	}
	return h
}

func (k *key) equal(other *key) bool {
	if k.source != other.source || k.elem != other.elem || len(k.declarations) != len(other.declarations) {
		return false
	}
	for i := range k.declarations {
		if k.declarations[i] != other.declarations[i] {
			return false
		}
	}
	return string(k.bytes) == string(other.bytes)
}

type cachedProgram struct {
	key     key
	program *Program
}

// cached returns the program that was rendered from k, or nil.
func (p *Planner) cached(k *key) *Program {
	for _, c := range p.programs[k.hash()] {
		if c.key.equal(k) {
			return c.program
		}
	}
	return nil
}

func (p *Planner) cache(k *key, program *Program) {
	kept := key{k.source, k.elem, slices.Clone(k.declarations), slices.Clone(k.bytes)}
	p.programs[k.hash()] = append(p.programs[k.hash()], &cachedProgram{kept, program})
}
