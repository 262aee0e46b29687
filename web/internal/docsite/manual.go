package docsite

import (
	"fmt"
	"html/template"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	table "github.com/yuin/goldmark/extension/ast"
)

const readme = "README.md"

// A chapter of the manual is one Markdown file. docs/linalg.md has the anchor
// "linalg", and its heading "Errors" has "linalg/errors".
type chapter struct {
	ID, Title string
	Sections  []section
	Body      template.HTML
}

// A section is a heading of the second level.
type section struct{ Link, Title string }

// manual holds the chapters, and what the reference and the search take from them.
type manual struct {
	chapters []chapter
	pictures map[string][]byte
	entries  []searchEntry
	examples []codeBlock
	aliases  map[string][]string
}

func readManual(checkout fs.FS) (*manual, error) {
	files, err := chapterFiles(checkout)
	if err != nil {
		return nil, err
	}
	m := &manual{pictures: map[string][]byte{}, aliases: map[string][]string{}}
	for _, file := range files {
		if err := m.addChapter(checkout, file); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	for name, words := range inWords {
		m.aliases[name] = append(m.aliases[name], words...)
	}
	addAliases(m.entries, m.aliases)
	return m, nil
}

// chapterFiles returns the README, the docs in the order of its last table, and then any other docs.
func chapterFiles(checkout fs.FS) ([]string, error) {
	source, err := fs.ReadFile(checkout, readme)
	if err != nil {
		return nil, err
	}
	docs, err := fs.Glob(checkout, "docs/*.md")
	if err != nil {
		return nil, err
	}
	files := []string{readme}
	add := func(file string) {
		if slices.Contains(docs, file) && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	if tables := find[*table.Table](parse(source).root); len(tables) > 0 {
		for _, link := range find[*ast.Link](tables[len(tables)-1]) {
			add(string(link.Destination))
		}
	}
	for _, file := range docs {
		add(file)
	}
	return files, nil
}

func chapterID(file string) string {
	return strings.ToLower(strings.TrimSuffix(path.Base(file), ".md"))
}

func (m *manual) addChapter(checkout fs.FS, file string) error {
	source, err := fs.ReadFile(checkout, file)
	if err != nil {
		return err
	}
	doc := parse(source)
	c := chapter{ID: chapterID(file)}
	c.nameHeadings(doc)
	if file == readme {
		c.Title = "Overview"
	}
	if err := redirectLinks(doc, file); err != nil {
		return err
	}
	for _, image := range find[*ast.Image](doc.root) {
		name := path.Join(path.Dir(file), string(image.Destination))
		if m.pictures[name], err = fs.ReadFile(checkout, name); err != nil {
			return err
		}
		image.Destination = []byte(name)
		image.SetAttributeString("loading", "lazy")
	}
	for _, fence := range find[*ast.FencedCodeBlock](doc.root) {
		m.examples = append(m.examples, codeBlockOf(fence, doc.source))
	}
	if file == namesFile {
		m.aliases = readAliases(doc)
	}
	m.entries = append(m.entries, chapterEntries(c, doc)...)
	c.Body, err = doc.html()
	m.chapters = append(m.chapters, c)
	return err
}

var notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

// nameHeadings gives the headings the anchors that GitHub does, so that a doc's links work in both places.
func (c *chapter) nameHeadings(doc document) {
	seen := map[string]int{}
	for _, heading := range find[*ast.Heading](doc.root) {
		title := doc.text(heading)
		slug := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
		id := c.ID + "/" + slug
		if seen[slug] > 0 {
			id += fmt.Sprint("-", seen[slug])
		}
		seen[slug]++
		heading.SetAttributeString("id", id)
		switch heading.Level {
		case 1:
			c.Title = title
		case 2:
			c.Sections = append(c.Sections, section{"#" + id, title})
		}
	}
}

// redirectLinks points links between docs at the manual's anchors. The site has no
// source files, so of a link to one only the text stays.
func redirectLinks(doc document, file string) error {
	for _, link := range find[*ast.Link](doc.root) {
		target, err := url.Parse(string(link.Destination))
		if err != nil {
			return err
		}
		if target.IsAbs() {
			continue
		}
		name := file
		if target.Path != "" {
			name = path.Join(path.Dir(file), target.Path)
		}
		if isChapter, _ := path.Match("docs/*.md", name); isChapter || name == readme {
			link.Destination = []byte("#" + path.Join(chapterID(name), target.Fragment))
			continue
		}
		for link.HasChildren() {
			link.Parent().InsertBefore(link.Parent(), link, link.FirstChild())
		}
		link.Parent().RemoveChild(link.Parent(), link)
	}
	return nil
}
