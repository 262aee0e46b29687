// Package mtx reads and writes the Matrix Market exchange format.
package mtx

import (
	"bytes"
	"math/cmplx"
	"slices"
	"strings"

	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// HasBanner reports whether text that starts with head is a Matrix Market file.
func HasBanner(head []byte) bool {
	_, ok := cutBanner(head)
	return ok
}

func cutBanner(line []byte) (rest string, ok bool) {
	line = bytes.TrimSpace(line)
	rest, ok = strings.CutPrefix(strings.ToLower(string(bytes.TrimLeft(line, "% "))), "matrixmarket")
	return rest, ok && line[0] == '%'
}

type symmetry uint8

const (
	general symmetry = iota
	symmetric
	skew
	hermitian
)

var symmetries = []string{general: "general", symmetric: "symmetric", skew: "skew-symmetric", hermitian: "hermitian"}

// mirror returns the element across the diagonal from v.
func (s symmetry) mirror(v complex128) complex128 {
	switch s {
	case skew:
		return 0 - v // unlike -v, leaves a zero positive
	case hermitian:
		return cmplx.Conj(v)
	default:
		return v
	}
}

// fieldParts gives the count of numbers in one value.
var fieldParts = map[string]int{"pattern": 0, "real": 1, "double": 1, "integer": 1, "unsigned-integer": 1, "complex": 2}

type banner struct {
	vector     bool // a column, whose size and entries name no second axis
	coordinate bool
	integer    bool
	parts      int
	symmetry   symmetry
}

func parseBanner(line text.Line) (banner, error) {
	fail := func(problem string) (banner, error) {
		return banner{}, table.Errorf(table.ErrFormat, "line %d: %s, in %s", line.Number, problem, text.Quote(line.Text))
	}
	rest, ok := cutBanner(line.Text)
	words := strings.Fields(rest)
	vector := len(words) > 0 && words[0] == "vector"
	if vector && len(words) == 3 {
		words = append(words, "general")
	}
	if !ok || len(words) != 4 || words[0] != "matrix" && !vector {
		return fail("expected a banner such as %%MatrixMarket matrix array real general")
	}
	layout, field := words[1], words[2]
	parts, knownField := fieldParts[field]
	kind := slices.Index(symmetries, words[3])
	switch {
	case layout != "array" && layout != "coordinate":
		return fail("the layout must be array or coordinate")
	case !knownField:
		return fail("the field must be real, integer, complex or pattern")
	case kind < 0:
		return fail("the symmetry must be general, symmetric, skew-symmetric or hermitian")
	case vector && symmetry(kind) != general:
		return fail("a vector's symmetry must be general")
	case layout == "array" && field == "pattern":
		return fail("a pattern must have the coordinate layout")
	}
	return banner{vector, layout == "coordinate", strings.HasSuffix(field, "integer"), parts, symmetry(kind)}, nil
}
