package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// byHand lists the methods that web/src/matrix.ts provides in a form that suits
// JavaScript, or that have no place there.
var byHand = strings.Fields(`Cols Count Data Device Err Format Free In IsBatch MatMulOn ReadInto Rows Select SetData Shape
	Strides String To ToRows Values`)

// method is a method of tilemat.Matrix.
type method struct {
	name, doc string
	// waits reports that it takes a context, and so returns a promise.
	waits bool
	// fromTable reports that wasm/elementwise.go binds it, so that it needs only TypeScript.
	fromTable  bool
	parameters []parameter
	result     result
}

type parameter struct {
	name string
	conversion
}

// readMethods returns the methods to bind, in the order of their source.
func readMethods(root string) ([]method, error) {
	paths, err := filepath.Glob(filepath.Join(root, "*.go"))
	if err != nil {
		return nil, err
	}
	var methods []method
	names := map[string]bool{}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		for _, declaration := range file.Decls {
			f, ok := declaration.(*ast.FuncDecl)
			if !ok || !f.Name.IsExported() {
				continue
			}
			names[f.Name.Name] = true
			if f.Recv == nil || types.ExprString(f.Recv.List[0].Type) != "*Matrix[T]" || slices.Contains(byHand, f.Name.Name) {
				continue
			}
			m, err := readMethod(f, slices.Contains(elementWiseFiles, filepath.Base(path)))
			if err != nil {
				return nil, fmt.Errorf("%s: %w: add it to conversions.go, or bind the method by hand", f.Name.Name, err)
			}
			m.fromTable = filepath.Base(path) == tableMethodsFile
			methods = append(methods, m)
		}
	}
	for i := range methods {
		methods[i].doc = translateDoc(methods[i], names)
	}
	return methods, nil
}

func readMethod(f *ast.FuncDecl, elementWise bool) (method, error) {
	m := method{name: f.Name.Name, doc: strings.TrimSpace(f.Doc.Text())}
	for _, field := range f.Type.Params.List {
		goType := types.ExprString(field.Type)
		switch goType {
		case "context.Context":
			m.waits = true
			continue
		case "...MatrixOption", "...CovOption", "...DistanceOption", "...ConvolveOption": // there are none yet
			continue
		}
		c, ok := conversions[goType]
		if !ok {
			return m, fmt.Errorf("no conversion for the parameter type %s", goType)
		}
		if goType == "*Matrix[T]" && elementWise && !m.waits {
			c = matrixOrScalar
		} else if goType == "int" && slices.Contains(defaultsToZero, m.name) {
			c = optionalInt
		}
		for _, name := range field.Names {
			m.parameters = append(m.parameters, parameter{name.Name, c})
		}
	}
	var returned []string
	if f.Type.Results != nil {
		for _, field := range f.Type.Results.List {
			returned = append(returned, types.ExprString(field.Type))
		}
	}
	var ok bool
	if m.result, ok = results[strings.Join(returned, ", ")]; !ok {
		return m, fmt.Errorf("no conversion for the result %v", returned)
	}
	return m, nil
}

// camelCase returns the JavaScript name for a Go name.
func camelCase(name string) string {
	if name == strings.ToUpper(name) {
		return strings.ToLower(name)
	}
	return strings.ToLower(name[:1]) + name[1:]
}

// goName matches a doc link or a capitalised word.
var goName = regexp.MustCompile(`\[(Matrix\.)?[A-Z]\w*\]|\b[A-Z]\w*`)

// translateDoc rewords a doc comment as JavaScript's are: without the subject,
// and with the names that JavaScript has for those in the API.
func translateDoc(m method, api map[string]bool) string {
	doc := goName.ReplaceAllStringFunc(strings.TrimPrefix(m.doc, m.name+" "), func(match string) string {
		name := strings.TrimPrefix(strings.Trim(match, "[]"), "Matrix.")
		if code, ok := strings.CutPrefix(name, "Err"); ok && code != "" {
			return `the code "` + camelCase(code) + `"`
		}
		if api[name] {
			return camelCase(name)
		}
		return match
	})
	doc = strings.NewReplacer("ddof(1)", "{ ddof: 1 }", "Float16", "float16",
		"PerRow", `"perRow"`, "PerColumn", `"perColumn"`, "or All", `or "all"`).Replace(doc)
	if rest, ok := strings.CutPrefix(doc, "is "); ok {
		return "The same as " + rest
	}
	return strings.ToUpper(doc[:1]) + doc[1:]
}
