package released

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	// With these imports, a change to a public package voids this test's cached result.
	_ "github.com/tilemat/tilemat/blas/gonumblas"
	_ "github.com/tilemat/tilemat/fft"
	_ "github.com/tilemat/tilemat/linalg"
	_ "github.com/tilemat/tilemat/linalg/gonumlapack"
	_ "github.com/tilemat/tilemat/matio"
	_ "github.com/tilemat/tilemat/sparse"
)

const module = "github.com/tilemat/tilemat"

var publicPackages = []string{
	module, module + "/blas", module + "/blas/gonumblas", module + "/fft",
	module + "/linalg", module + "/linalg/gonumlapack", module + "/matio", module + "/sparse",
}

func TestGoAPI(t *testing.T) {
	imports := compiledPackages(t)
	var lines []string
	for _, path := range publicPackages {
		pkg, err := imports.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				lines = append(lines, describe(pkg.Scope().Lookup(name))...)
			}
		}
	}
	Check(t, "go.txt", lines)
}

// compiledPackages reads packages from the compiler's output, in Go's build cache.
func compiledPackages(t *testing.T) types.Importer {
	t.Helper()
	args := append([]string{"list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}"}, publicPackages...)
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		files[path] = file
	}
	return importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
}

// describe returns the facts about an exported name that a user's code can depend on.
func describe(object types.Object) []string {
	name := object.Pkg().Name() + "." + object.Name()
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("%s const %s = %s", name, typeText(object.Type()), object.Val().ExactString())}
	case *types.Var:
		return []string{name + " var " + typeText(object.Type())}
	case *types.Func:
		return []string{name + " func" + signatureText(object.Signature())}
	}
	return describeType(name, types.Unalias(object.Type()))
}

func describeType(name string, t types.Type) (lines []string) {
	heading := name + " type"
	if named, ok := t.(*types.Named); ok {
		heading += typeParametersText(named.TypeParams())
	}
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		lines = append(lines, heading+" struct")
		for field := range underlying.Fields() {
			if field.Exported() {
				lines = append(lines, name+"."+field.Name()+" field "+typeText(field.Type()))
			}
		}
	case *types.Interface:
		lines = append(lines, describeInterface(heading, underlying)...)
	default:
		lines = append(lines, heading+" "+typeText(underlying))
	}

	// A method of the value is one of the pointer too, so it gets both lines.
	for kind, receiver := range map[string]types.Type{"method": t, "pointer method": types.NewPointer(t)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			if method.Obj().Exported() {
				lines = append(lines, name+"."+method.Obj().Name()+" "+kind+signatureText(method.Type().(*types.Signature)))
			}
		}
	}
	return lines
}

func describeInterface(heading string, t *types.Interface) (lines []string) {
	// A constraint may gain types, so each has a line of its own.
	for embedded := range t.EmbeddedTypes() {
		for term := range strings.SplitSeq(typeText(embedded), " | ") {
			lines = append(lines, heading+" admits "+term)
		}
	}
	// One more method would break a user's implementation, so all are in one line,
	// unless an unexported method rules such implementations out.
	var methods []string
	for method := range t.Methods() {
		methods = append(methods, method.Name())
	}
	if slices.ContainsFunc(methods, func(name string) bool { return !token.IsExported(name) }) {
		return append(lines, heading+" sealed interface")
	}
	return append(lines, heading+" interface{"+strings.Join(methods, ", ")+"}")
}

func typeText(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }

// signatureText leaves out the names of the parameters, which callers do not depend on.
func signatureText(s *types.Signature) string {
	unnamed := func(tuple *types.Tuple) *types.Tuple {
		var variables []*types.Var
		for v := range tuple.Variables() {
			variables = append(variables, types.NewParam(token.NoPos, nil, "", v.Type()))
		}
		return types.NewTuple(variables...)
	}
	bare := types.NewSignatureType(nil, nil, nil, unnamed(s.Params()), unnamed(s.Results()), s.Variadic())
	return typeParametersText(s.TypeParams()) + strings.TrimPrefix(typeText(bare), "func")
}

func typeParametersText(list *types.TypeParamList) string {
	if list.Len() == 0 {
		return ""
	}
	var parameters []string
	for p := range list.TypeParams() {
		parameters = append(parameters, p.Obj().Name()+" "+typeText(p.Constraint()))
	}
	return "[" + strings.Join(parameters, ", ") + "]"
}
