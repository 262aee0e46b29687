package main

// A conversion carries one Go parameter across. In its templates, $name is the
// parameter's name, $op the method's, and $0 and $1 are argument positions.
type conversion struct {
	// declare is the TypeScript parameter. Options have none, but share one.
	declare string
	options string
	// optionNames lists the fields of the options.
	optionNames []string
	// send lists what TypeScript passes, and receive is the Go that reads it.
	send    []string
	receive string
}

func plain(tsType, accessor string) conversion {
	return conversion{declare: "$name: " + tsType, send: []string{"$name"}, receive: "c." + accessor + "($0)"}
}

// flagOption is the conversion of options that have one boolean field.
func flagOption(options, field string) conversion {
	return conversion{
		options:     options,
		optionNames: []string{camelCase(field)},
		send:        []string{`options?.` + camelCase(field)},
		receive:     "core." + options + "{" + field + ": c.bool($0)}",
	}
}

// conversions is keyed by the parameter's type in package tilemat.
var conversions = map[string]conversion{
	"*Matrix[T]":     plain("Matrix<T>", "matrix"),
	"*Matrix[int32]": plain(`Matrix<"int32">`, "matrix"),
	"T":              plain("ScalarInput<T>", "scalar"),
	"int":            plain("number", "int"),
	"float64":        plain("number", "float"),
	"[]int":          plain("ArrayLike<number>", "ints"),
	"[]float64":      plain("ArrayLike<number>", "floats"),
	"AnyMatrix":      plain("Matrix", "matrix"),
	"...*Matrix[T]":  {declare: "...$name: Matrix<T>[]", send: []string{"$name"}, receive: "c.matrices($0)..."},
	"Axis": {
		declare: `$name: Axis = "all"`,
		send:    []string{`indexOfChoice("$op", axes, $name)`},
		receive: "driver.Axis(c.int($0))",
	},
	"NormKind": {
		declare: `$name: NormKind = "frobenius"`,
		send:    []string{`indexOfChoice("$op", normKinds, $name)`},
		receive: "normKinds[c.int($0)]",
	},
	"Metric": {
		declare: `$name: Metric = "euclidean"`,
		send:    []string{`indexOfChoice("$op", metrics, $name)`},
		receive: "core.Metric(c.int($0))",
	},
	"ConvolveMode": {
		declare: `$name: ConvolveMode = "full"`,
		send:    []string{`indexOfChoice("$op", convolveModes, $name)`},
		receive: "core.ConvolveMode(c.int($0))",
	},
	"...ReduceOption": {
		options:     "ReduceOptions",
		optionNames: []string{"skipNaN", "ddof"},
		send:        []string{`options?.skipNaN`, "options?.ddof ?? 0"},
		receive:     "core.ReduceOptions{SkipNaN: c.bool($0), DDOF: c.int($1)}",
	},
	"...SortOption":   flagOption("SortOptions", "Descending"),
	"...TopKOption":   flagOption("TopKOptions", "Smallest"),
	"...SearchOption": flagOption("SearchOptions", "Right"),
	"...PadOption": {
		options:     "PadOptions",
		optionNames: []string{"mode", "value"},
		send:        []string{`indexOfChoice("$op", padModes, options?.mode ?? "constant")`, "options?.value ?? 0"},
		receive:     "core.PadOptions{Mode: core.PadMode(c.int($0)), Value: c.scalar($1)}",
	},
	"...CompareOption": {
		options:     "CompareOptions",
		optionNames: []string{"equalNaN"},
		send:        []string{"options?.equalNaN"},
		receive:     "core.CompareOptions{EqualNaN: c.bool($0)}",
	},
	"...TextOption": {
		options:     "TextOptions",
		optionNames: []string{"precision", "edgeItems"},
		send:        []string{"options?.precision ?? 0", "options?.edgeItems ?? 0"},
		receive:     "core.TextOptions{Precision: c.int($0), EdgeItems: c.int($1)}",
	},
}

// typeScriptByHand lists the methods that are bound here, but whose overloads are in web/src/matrix.ts.
var typeScriptByHand = []string{"AllClose"}

// tableMethodsFile has the methods that come from the table of element-wise operations.
const tableMethodsFile = "elementwise_gen.go"

// In these methods, JavaScript may leave out the integer, which is then 0.
var (
	defaultsToZero = []string{"Tril", "Triu"}
	optionalInt    = conversion{declare: "$name = 0", send: []string{"$name"}, receive: "c.int($0)"}
)

// In the methods of these files, JavaScript may give a scalar for a matrix.
var (
	elementWiseFiles = []string{"arithmetic.go", "compare.go", tableMethodsFile}
	matrixOrScalar   = plain("Matrix<T> | ScalarInput<T>", "operand")
)

// A result carries a method's results back. In body, $call is the method's call.
type result struct{ tsType, body string }

// results is keyed by the types of the results in package tilemat.
var results = map[string]result{
	"*Matrix[T]":            {"Matrix<T>", "return $call, nil"},
	"*Matrix[int32]":        {`Matrix<"int32">`, "return $call, nil"},
	"*Matrix[T], error":     {"Matrix<T>", "return $call"},
	"*Matrix[int32], error": {`Matrix<"int32">`, "return $call"},
	"*Matrix[T], *Matrix[int32]": {
		`{ values: Matrix<T>; indices: Matrix<"int32"> }`,
		"values, indices := $call\n" + `return map[string]any{"values": values, "indices": indices}, nil`,
	},
	"bool":          {"boolean", "return $call, nil"},
	"error":         {"void", "return nil, $call"},
	"bool, error":   {"boolean", "return $call"},
	"string, error": {"string", "return $call"},
	"T, error":      {"Scalar<T>", "v, err := $call\nreturn element(m.Type(), v), err"},
}
