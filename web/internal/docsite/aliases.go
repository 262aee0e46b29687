package docsite

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	table "github.com/yuin/goldmark/extension/ast"
)

// namesFile has tables of other libraries' names beside ours.
const namesFile = "docs/names.md"

// calledName matches code that names one function, such as "linalg.inv", "a.tolist()" or "arctan2(y, x)".
var calledName = regexp.MustCompile(`^(?:\w+\.)*(\w+)(?:$|\()`)

// inJavaScript has the names in those tables that JavaScript spells otherwise than Go, in lower case.
var inJavaScript = map[string]string{"fromrows": "matrix", "fromslice": "fromdata", "torows": "toarray", "loadsparse": "readsparse", "savesparse": "writesparse"}

// inWords has what people call the main functions whose names are abbreviations or jargon.
var inWords = map[string][]string{
	"corr":      {"correlation"},
	"cov":       {"covariance"},
	"eig":       {"eigenvectors", "eigendecomposition"},
	"eigvalues": {"eigenvalues"},
	"fft":       {"fourier transform"},
	"inverse":   {"invert"},
	"lstsq":     {"least squares", "linear regression"},
	"matmul":    {"matrix product", "matrix multiplication"},
	"mean":      {"average"},
	"solve":     {"linear system", "linear equations"},
	"svd":       {"singular value decomposition"},
	"var":       {"variance"},
}

// readAliases returns what NumPy and SciPy call each of our functions. All names are in lower case.
func readAliases(doc document) map[string][]string {
	aliases := map[string][]string{}
	for _, t := range find[*table.Table](doc.root) {
		if library := strings.ToLower(doc.text(t.FirstChild())); !strings.HasPrefix(library, "numpy") && !strings.HasPrefix(library, "scipy") {
			continue
		}
		for _, row := range find[*table.TableRow](t) {
			theirs, ours := namesIn(doc, row.FirstChild()), namesIn(doc, row.LastChild())
			for i, alias := range theirs {
				// A row pairs its names in order.
				if i >= len(ours) || alias == "" || slices.Contains(ours, alias) {
					continue
				}
				name := cmp.Or(inJavaScript[ours[i]], ours[i])
				aliases[name] = append(aliases[name], alias)
			}
		}
	}
	return aliases
}

// namesIn returns the function that each piece of code in a cell names, or "" for an expression.
// What follows the word "with" is options.
func namesIn(doc document, cell ast.Node) []string {
	var names []string
	for node := cell.FirstChild(); node != nil; node = node.NextSibling() {
		text := doc.text(node)
		if node.Kind() != ast.KindCodeSpan {
			if slices.Contains(strings.Fields(text), "with") {
				break
			}
			continue
		}
		name := ""
		if match := calledName.FindStringSubmatch(text); match != nil {
			name = strings.ToLower(match[1])
		}
		names = append(names, name)
	}
	return names
}
