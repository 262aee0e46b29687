package docsite

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	table "github.com/yuin/goldmark/extension/ast"
)

// A searchEntry is a place that a search can find. It matches Entry in pages/search/entry.ts.
type searchEntry struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	Place string `json:"place"`
	Text  string `json:"text"`
	// Kind is that of a Declaration, or "row" for a row of a table in the manual, or "" for a section.
	Kind string `json:"kind,omitempty"`
	// Aliases are further names that find it, in lower case.
	Aliases []string `json:"aliases,omitempty"`
}

// chapterEntries returns an entry for the text under each heading, and one for each row of a table
// that starts with names. Those rows are where the manual describes Go's functions.
func chapterEntries(c chapter, doc document) []searchEntry {
	var entries, rows []searchEntry
	for node := doc.root.FirstChild(); node != nil; node = node.NextSibling() {
		heading, isHeading := node.(*ast.Heading)
		switch {
		case isHeading && heading.Level == 1:
			entries = append(entries, searchEntry{URL: manualPage + "#" + c.ID, Title: c.Title, Place: "Manual"})
		case isHeading:
			id, _ := heading.AttributeString("id")
			entries = append(entries, searchEntry{URL: manualPage + "#" + id.(string), Title: doc.text(heading), Place: c.Title})
		case len(entries) > 0:
			last := &entries[len(entries)-1]
			last.Text = strings.TrimSpace(last.Text + " " + doc.text(node))
			for _, row := range find[*table.TableRow](node) {
				title := doc.text(row.FirstChild())
				names := slices.DeleteFunc(namesIn(doc, row.FirstChild()), func(name string) bool { return name == "" })
				if len(names) > 0 && row.FirstChild().FirstChild().Kind() == ast.KindCodeSpan && c.ID != chapterID(namesFile) {
					text := strings.TrimSpace(strings.TrimPrefix(doc.text(row), title))
					rows = append(rows, searchEntry{URL: last.URL, Title: title, Place: c.Title, Text: text, Kind: "row", Aliases: names})
				}
			}
		}
	}
	return append(entries, rows...)
}

// addAliases lets other libraries' names find the entries that have ours.
func addAliases(entries []searchEntry, aliases map[string][]string) {
	for i, entry := range entries {
		for _, name := range entry.Aliases {
			entries[i].Aliases = append(entries[i].Aliases, aliases[name]...)
		}
	}
}

// referenceEntries returns an entry for each export, and for each member that a program calls by name.
// The fields of options repeat from type to type, so they count as the text of their type.
func referenceEntries(chapters []apiChapter, aliases map[string][]string) []searchEntry {
	var entries []searchEntry
	for _, c := range chapters {
		for _, item := range c.Items {
			entry := searchEntry{URL: referencePage + "#" + item.ID, Title: item.Title, Place: "Reference", Text: item.text, Kind: item.kind}
			if item.kind == "function" {
				entry.Aliases = aliases[strings.ToLower(item.Name)]
			}
			var methods []searchEntry
			for _, member := range item.Members {
				if member.kind == "function" {
					methods = append(methods, searchEntry{URL: referencePage + "#" + member.ID, Title: member.ID, Place: "Reference", Text: member.text, Kind: member.kind})
				} else {
					entry.Text += " " + member.Name + ": " + member.text
				}
			}
			entries = append(append(entries, entry), methods...)
		}
	}
	return entries
}
