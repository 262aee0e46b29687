package docsite

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"regexp"
	"strings"

	"github.com/alecthomas/chroma/v2/formatters/html"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/alecthomas/chroma/v2/styles"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
)

// A codeBlock is fenced code. The fence "js run" marks a whole program, which gets a link
// to the playground. Further words, as in "js run Linalg.solve", name the entries of the
// reference that show it too.
type codeBlock struct {
	language, code string
	runs           bool
	illustrates    []string
}

func codeBlockOf(fence *ast.FencedCodeBlock, source []byte) codeBlock {
	block := codeBlock{language: string(fence.Language(source)), code: string(fence.Lines().Value(source))}
	if fence.Info != nil {
		if words := strings.Fields(string(fence.Info.Value(source))); len(words) > 1 && words[1] == "run" {
			block.runs, block.illustrates = true, words[2:]
		}
	}
	return block
}

// The colours are in pages.css, which follows the light and dark themes.
var highlighter = html.New(html.WithClasses(true), html.PreventSurroundingPre(true))

func (b codeBlock) html() (template.HTML, error) {
	lexer := lexers.Get(cmp.Or(b.language, "text"))
	if lexer == nil {
		lexer = lexers.Fallback
	}
	tokens, err := lexer.Tokenise(nil, b.code)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	out.WriteString(`<div class="sample"><pre tabindex="0"><code>`)
	if err := highlighter.Format(&out, styles.Fallback, tokens); err != nil {
		return "", err
	}
	out.WriteString("</code></pre>")
	if b.runs {
		link, err := playgroundLink(b.code)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&out, `<a class="try" href="%s">Open in the playground</a>`, link)
	}
	return template.HTML(out.String() + "</div>\n"), nil
}

// importOfOpen is not needed in the playground, which gives a program open.
var importOfOpen = regexp.MustCompile(`(?m)^import \{ open \} from "tilemat";\n+`)

// playgroundLink returns a shared link in version 1 of the format in playground/link.ts.
func playgroundLink(code string) (string, error) {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, err := w.Write([]byte(importOfOpen.ReplaceAllString(code, "")))
	err = errors.Join(err, w.Close())
	return "./#v1=" + base64.RawURLEncoding.EncodeToString(packed.Bytes()), err
}

// codeRenderer has goldmark write fenced code as a codeBlock.
type codeRenderer struct{}

func (codeRenderer) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(ast.KindFencedCodeBlock, func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		markup, err := codeBlockOf(node.(*ast.FencedCodeBlock), source).html()
		if err == nil {
			_, err = w.WriteString(string(markup))
		}
		return ast.WalkContinue, err
	})
}
