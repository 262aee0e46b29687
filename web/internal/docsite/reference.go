package docsite

import (
	"cmp"
	"fmt"
	"html/template"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A Declaration is an export of the JavaScript API or a member of one, as pages/reference/describe.ts prints it.
type Declaration struct {
	Name string
	// Kind is "function", "class", "interface", "type" or "value".
	Kind string
	// Forms has one element for each overload. Code is what follows the name, and Doc is Markdown.
	Forms   []struct{ Code, Doc string }
	Members []Declaration
}

// An ownChapter is a type whose members fill a chapter.
type ownChapter struct {
	name, title string
	// receiver is what a program writes before a member's name.
	receiver string
	// manual is the chapter of the manual on the same subject.
	manual string
}

var ownChapters = []ownChapter{
	{"Tilemat", "The device: tm", "tm.", "javascript"},
	{"Matrix", "Matrix", "m.", "reference"},
	{"Linalg", "tm.linalg", "tm.linalg.", "linalg"},
	{"FFT", "tm.fft", "tm.fft.", "fft"},
	{"Sparse", "tm.sparse", "tm.sparse.", "sparse"},
	{"SparseMatrix", "SparseMatrix", "SparseMatrix.", "sparse"},
	{"Blas", "tm.blas", "tm.blas.", "blas"},
	{"IO", "tm.io", "tm.io.", "files"},
	{"Playground", "In the playground", "", "playground"},
}

type apiChapter struct {
	ID, Title string
	Intro     template.HTML
	Items     []apiItem
}

// An apiItem is a declaration as the reference shows it. Its anchor is "open", "OpenOptions" or "Matrix.t".
type apiItem struct {
	ID, Name, Title string
	Forms           []apiForm
	Examples        []template.HTML
	Members         []apiItem
	kind, text      string
}

type apiForm struct{ Code, Doc template.HTML }

// referenceWriter turns declarations into items.
type referenceWriter struct {
	exported map[string]bool
	// examples holds, by anchor, the manual's examples that no item has taken yet.
	examples map[string][]template.HTML
}

func layOutReference(api []Declaration, examples []codeBlock) ([]apiChapter, error) {
	if len(api) == 0 {
		return nil, nil
	}
	w := referenceWriter{map[string]bool{}, map[string][]template.HTML{}}
	for _, export := range api {
		w.exported[export.Name] = true
	}
	for _, example := range examples {
		for _, id := range example.illustrates {
			markup, err := example.html()
			if err != nil {
				return nil, err
			}
			w.examples[id] = append(w.examples[id], markup)
		}
	}

	start := apiChapter{ID: "package", Title: "The package", Intro: `<p>What <code>import … from "tilemat"</code> gives. All else comes from the device that <a href="#open"><code>open</code></a> returns.</p>`}
	factorizations := apiChapter{ID: "factorizations", Title: "Factorizations"}
	types := apiChapter{ID: "types", Title: "Options and other types"}
	own := make([]apiChapter, len(ownChapters))
	for _, export := range api {
		item, err := w.item(export, export.Name)
		if err != nil {
			return nil, err
		}
		switch i := slices.IndexFunc(ownChapters, func(c ownChapter) bool { return c.name == export.Name }); {
		case i >= 0:
			own[i] = ownChapters[i].of(item)
		case strings.HasSuffix(export.Name, "Factorization"):
			factorizations.Items = append(factorizations.Items, item)
		case export.Kind == "interface" || export.Kind == "type":
			types.Items = append(types.Items, item)
		default:
			start.Items = append(start.Items, item)
		}
	}
	if len(w.examples) > 0 {
		return nil, fmt.Errorf("examples in the manual are marked for %v, which the reference lacks", slices.Sorted(maps.Keys(w.examples)))
	}
	chapters := slices.Concat([]apiChapter{start}, own, []apiChapter{factorizations, types})
	return slices.DeleteFunc(chapters, func(c apiChapter) bool { return len(c.Items) == 0 }), nil
}

// of returns the chapter with the members of a type.
func (c ownChapter) of(owner apiItem) apiChapter {
	for i, member := range owner.Members {
		owner.Members[i].Title = c.receiver + member.Name
	}
	intro := owner.Forms[0].Doc + template.HTML(fmt.Sprintf(`<p>The manual has <a href="%s#%s">more on this</a>.</p>`, manualPage, c.manual))
	return apiChapter{ID: owner.ID, Title: c.title, Intro: intro, Items: owner.Members}
}

func (w referenceWriter) item(d Declaration, id string) (apiItem, error) {
	item := apiItem{ID: id, Name: d.Name, Title: d.Name, Examples: w.examples[id], kind: d.Kind}
	delete(w.examples, id)
	for _, form := range d.Forms {
		doc := parse([]byte(form.Doc))
		markup, err := doc.html()
		if err != nil {
			return item, err
		}
		item.Forms = append(item.Forms, apiForm{w.linkTypes(form.Code), markup})
		item.text = cmp.Or(item.text, doc.text(doc.root))
	}
	for _, member := range d.Members {
		child, err := w.item(member, id+"."+member.Name)
		if err != nil {
			return item, err
		}
		item.Members = append(item.Members, child)
	}
	return item, nil
}

var typeName = regexp.MustCompile(`\b[A-Z]\w+`)

// linkTypes returns code with a link from the name of each exported type.
func (w referenceWriter) linkTypes(code string) template.HTML {
	return template.HTML(typeName.ReplaceAllStringFunc(template.HTMLEscapeString(code), func(name string) string {
		if !w.exported[name] {
			return name
		}
		return fmt.Sprintf(`<a href="#%s">%[1]s</a>`, name)
	}))
}
