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
	// bytes holds the text or code of each declaration that has some, one after
	// another, and generators the generator of each code.
	bytes      []byte
	generators []*Generator
	// hash sums up the values and bytes so far. It leaves out the rest, which seldom differs alone.
	hash uint32
}

// declaration records one call of a Kernel's methods. It is small and flat,
// because every launch writes and compares a few dozen.
type declaration struct {
	kind declarationKind
	name string
	// value is a number or a condition itself, the length of a text or code,
	// the type of a scalar, or the bits that describe an operand.
	value int
}

// The value of an operand's declaration has four flags, and above them its type and its binding.
const (
	writeFlag, wideFlag, structuredFlag, mayAliasFlag = 1, 2, 4, 8
	typeShift, bindingShift                           = 8, 16
)

func (d *declaration) operand() operand {
	return operand{
		name: d.name, elem: driver.DType(uint8(d.value >> typeShift)), binding: d.value >> bindingShift,
		write: d.value&writeFlag != 0, wide: d.value&wideFlag != 0, structured: d.value&structuredFlag != 0,
		mayAlias: d.value&mayAliasFlag != 0,
	}
}

type declarationKind uint8

const (
	constantKind declarationKind = iota
	intKind
	boolKind
	textKind
	codeKind
	paramKind
	scalarKind
	operandKind
)

// hashPrime is that of the FNV hash.
const hashPrime = 16777619

func (k *key) reset(source *Source, elem driver.DType) {
	k.source, k.elem, k.hash = source, elem, uint32(elem)
	k.declarations, k.bytes, k.generators = k.declarations[:0], k.bytes[:0], k.generators[:0]
}

func (k *key) add(kind declarationKind, name string, value int) {
	k.declarations = append(k.declarations, declaration{kind, name, value})
	k.hash = (k.hash ^ uint32(value)) * hashPrime
}

func (k *key) addBytes(kind declarationKind, name string, bytes []byte) {
	k.add(kind, name, len(bytes))
	k.bytes = append(k.bytes, bytes...)
	for _, b := range bytes {
		k.hash = (k.hash ^ uint32(b)) * hashPrime
	}
}

func (k *key) equal(other *key) bool {
	if k.source != other.source || k.elem != other.elem || len(k.declarations) != len(other.declarations) {
		return false
	}
	for i := range k.declarations {
		if d, e := &k.declarations[i], &other.declarations[i]; d.kind != e.kind || d.value != e.value || d.name != e.name {
			return false
		}
	}
	for i, g := range k.generators {
		if g != other.generators[i] {
			return false
		}
	}
	return string(k.bytes) == string(other.bytes)
}

// variant is what a Planner knows of one key.
type variant struct {
	key key
	// program is nil until it is needed.
	program *Program
	// For a specialized kernel, lost adds up the seconds that its general one is taken
	// to have cost, and abandoned is set if it does not compile.
	lost      float64
	abandoned bool
}

// variantFor returns the cache's entry for k, which it adds if need be.
func (p *Planner) variantFor(k *key) *variant {
	for _, v := range p.variants[k.hash] {
		if v.key.equal(k) {
			return v
		}
	}
	v := &variant{key: key{k.source, k.elem, slices.Clone(k.declarations), slices.Clone(k.bytes), slices.Clone(k.generators), k.hash}}
	p.variants[k.hash] = append(p.variants[k.hash], v)
	return v
}
