package docsite

import (
	"bytes"
	"html/template"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markdown leaves out raw HTML, and escapes all text.
var markdown = goldmark.New(
	goldmark.WithExtensions(extension.Table),
	goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(codeRenderer{}, 0))),
)

// A document is parsed Markdown.
type document struct {
	root   ast.Node
	source []byte
}

func parse(source []byte) document {
	source = bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n"))
	return document{markdown.Parser().Parse(text.NewReader(source)), source}
}

var (
	// Markdown has no table without a header, and a screen reader is misled by an empty one.
	emptyHeader     = regexp.MustCompile(`<thead>\s*<tr>(\s*<th[^>]*></th>)+\s*</tr>\s*</thead>`)
	emptyHeaderCell = regexp.MustCompile(`<th[^>]*></th>`)
	// A wide table scrolls within its box, by keyboard too.
	tableBoxes = strings.NewReplacer("<table>", `<div class="table" tabindex="0"><table>`, "</table>", "</table></div>")
)

func (d document) html() (template.HTML, error) {
	var out strings.Builder
	if err := markdown.Renderer().Render(&out, d.source, d.root); err != nil {
		return "", err
	}
	tidy := emptyHeaderCell.ReplaceAllString(emptyHeader.ReplaceAllString(out.String(), ""), "<td></td>")
	return template.HTML(tableBoxes.Replace(tidy)), nil
}

// text returns the words of a node, without markup or blocks of code.
func (d document) text(node ast.Node) string {
	var words []byte
	_ = ast.Walk(node, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the callback never fails
		if t, ok := n.(*ast.Text); ok && entering {
			words = append(words, util.UnescapePunctuations(t.Value(d.source))...)
			if t.SoftLineBreak() {
				words = append(words, ' ')
			}
		} else if n.Type() == ast.TypeBlock {
			words = append(words, ' ')
		}
		return ast.WalkContinue, nil
	})
	return strings.Join(strings.Fields(string(words)), " ")
}

// find returns the nodes of one type under a node, in reading order.
func find[N ast.Node](node ast.Node) []N {
	var found []N
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if n, ok := child.(N); ok {
			found = append(found, n)
		}
		found = append(found, find[N](child)...)
	}
	return found
}
