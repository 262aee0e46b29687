// Package docsite makes the site's HTML pages: the manual from README.md and docs/, the
// reference from TypeDoc's account of the JavaScript API, and the index that searches both.
//
// A released route can never go away, so the manual and the reference are one page each,
// whatever the docs are called. The fragment of the URL picks the chapter that shows.
package docsite

import (
	"bytes"
	"encoding/json"
	"html/template"
	"io/fs"
	"maps"
	"slices"
)

const (
	manualPage    = "manual.html"
	referencePage = "reference.html"
)

// page is what a template is given.
type page struct {
	File         string
	HasReference bool
	Manual       []chapter
	Reference    []apiChapter
}

// Build returns the pages, their pictures and the search index, by path. checkout is the
// root of the module. Without api the reference is empty, and nothing links to it.
func Build(checkout fs.FS, api []Declaration) (map[string][]byte, error) {
	manual, err := readManual(checkout)
	if err != nil {
		return nil, err
	}
	reference, err := layOutReference(api, manual.examples)
	if err != nil {
		return nil, err
	}
	files := maps.Clone(manual.pictures)
	if files["search.json"], err = json.Marshal(slices.Concat(referenceEntries(reference, manual.aliases), manual.entries)); err != nil {
		return nil, err
	}

	templates, err := template.ParseFS(checkout, "web/pages/templates/*.html", "web/playground/static/index.html")
	if err != nil {
		return nil, err
	}
	for _, file := range []string{"index.html", manualPage, referencePage, "check.html"} {
		var out bytes.Buffer
		if err := templates.ExecuteTemplate(&out, file, page{file, len(api) > 0, manual.chapters, reference}); err != nil {
			return nil, err
		}
		files[file] = out.Bytes()
	}
	return files, nil
}
