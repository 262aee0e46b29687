package main

import "strings"

// param is a parameter of a routine, in each language.
type param struct {
	name string
	// kind and slot name constants of package internal/blas.
	kind, slot string
	dims       string
	target     bool
	// In goType, T stands for the routine's element type.
	goType, tsType string
}

var vocabulary = map[string]param{
	"layout":     {kind: "Option", slot: "LayoutArg", goType: "Layout", tsType: "Layout"},
	"trans":      {kind: "Option", slot: "TransArg", goType: "Transpose", tsType: "Transpose"},
	"uplo":       {kind: "Option", slot: "UploArg", goType: "Uplo", tsType: "Uplo"},
	"diag":       {kind: "Option", slot: "DiagArg", goType: "Diag", tsType: "Diag"},
	"side":       {kind: "Option", slot: "SideArg", goType: "Side", tsType: "Side"},
	"kl":         {kind: "Count", slot: "KL", goType: "int", tsType: "number"},
	"ku":         {kind: "Count", slot: "KU", goType: "int", tsType: "number"},
	"k":          {kind: "Count", slot: "K", goType: "int", tsType: "number"},
	"count":      {kind: "Count", slot: "Batch", goType: "int", tsType: "number"},
	"aStride":    {kind: "Stride", slot: "StrideA", goType: "int", tsType: "number"},
	"bStride":    {kind: "Stride", slot: "StrideB", goType: "int", tsType: "number"},
	"cStride":    {kind: "Stride", slot: "StrideC", goType: "int", tsType: "number"},
	"alpha":      {kind: "Scalar", slot: "Alpha", goType: "T", tsType: "ScalarInput<T>"},
	"beta":       {kind: "Scalar", slot: "Beta", goType: "T", tsType: "ScalarInput<T>"},
	"c":          {kind: "Scalar", slot: "Cosine", goType: "T", tsType: "ScalarInput<T>"},
	"s":          {kind: "Scalar", slot: "Sine", goType: "T", tsType: "ScalarInput<T>"},
	"alpha:real": {kind: "RealScalar", slot: "Alpha", goType: "float64", tsType: "number"},
	"beta:real":  {kind: "RealScalar", slot: "Beta", goType: "float64", tsType: "number"},
	"alphas":     {kind: "ScalarList", slot: "Alpha", goType: "[]T", tsType: "ArrayLike<ScalarInput<T>>"},
	"betas":      {kind: "ScalarList", slot: "Beta", goType: "[]T", tsType: "ArrayLike<ScalarInput<T>>"},
	"aOffsets":   {kind: "OffsetList", slot: "A", goType: "[]int", tsType: "ArrayLike<number>"},
	"bOffsets":   {kind: "OffsetList", slot: "B", goType: "[]int", tsType: "ArrayLike<number>"},
	"cOffsets":   {kind: "OffsetList", slot: "C", goType: "[]int", tsType: "ArrayLike<number>"},
	"xOffsets":   {kind: "OffsetList", slot: "A", goType: "[]int", tsType: "ArrayLike<number>"},
	"yOffsets":   {kind: "OffsetList", slot: "C", goType: "[]int", tsType: "ArrayLike<number>"},
	"window":     {kind: "Geometry", goType: "Window", tsType: "ConvolutionWindow"},
	"rotation":   {kind: "ModifiedRotation", goType: "Rotation[T]", tsType: "Rotation"},
}

// parameters parses the row's params. Sources fill the slots of the views from
// the first, and targets end in the last.
func (r row) parameters() []param {
	sources, targets := "AB", "BC"[2-strings.Count(r.params, "!"):]
	var params []param
	for word := range strings.FieldsSeq(r.params) {
		name, dims, _ := strings.Cut(word, ":")
		p, known := vocabulary[word]
		if !known {
			p = view(dims)
			if name, p.target = strings.CutSuffix(name, "!"); p.target {
				p.slot, targets = targets[:1], targets[1:]
			} else {
				p.slot, sources = sources[:1], sources[1:]
			}
		}
		p.name = name
		params = append(params, p)
	}
	return params
}

func view(dims string) param {
	p := param{goType: "*tilemat.Matrix[T]", tsType: "Matrix<T>"}
	switch {
	case dims == "band":
		p.kind = "BandArray"
	case dims == "packed":
		p.kind = "PackedArray"
	case len(dims) == 1:
		p.kind, p.dims = "Vector", dims
	case len(dims) == 2:
		p.kind, p.dims = "Matrix", dims
	default:
		panic("unknown kind of parameter: " + dims)
	}
	return p
}

func (r row) goName() string { return capitalized(r.name) }

// isGeneric reports whether the routine takes more than one type.
func (r row) isGeneric() bool { return r.types == "" || r.types == "real" }

// takesOptions reports whether the routine is a reduction or a solver, which
// keep room for options.
func (r row) takesOptions() bool { return r.result != "" || r.run == "triangularSolve" }

// requirements states the shapes of the views, for the documentation.
func (r row) requirements() string {
	var shapes []string
	for _, p := range r.parameters() {
		if shape := p.shape(); shape != "" {
			shapes = append(shapes, p.name+" "+shape)
		}
	}
	return strings.Join(shapes, ", ")
}

// derived spells out the dimensions that follow from a Window.
var derived = map[byte]string{
	'c': "channels", 'p': "pixels", 't': "(channels·taps)", 'q': "positions",
	'i': "(count·channels)", 'f': "f", 'o': "(count·f)", 'm': "m", 'n': "n", 'k': "k",
}

func (p param) shape() string {
	switch {
	case p.kind == "BandArray":
		return "is a band array"
	case p.kind == "PackedArray":
		return "has length n(n+1)/2"
	case p.kind == "Vector":
		return "has length " + p.dims
	case p.dims == "ss":
		return "is m×m on the left or n×n on the right"
	case p.kind == "Matrix":
		return "is " + derived[p.dims[0]] + "×" + derived[p.dims[1]]
	}
	return ""
}
