package docsite

import (
	"strings"

	"github.com/yuin/goldmark/ast"
)

// A searchEntry is a place that a search can find. It matches Entry in pages/search/entry.ts.
type searchEntry struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	Place string `json:"place"`
	Text  string `json:"text"`
	// Only the entries of the reference have these.
	Kind    string   `json:"kind,omitempty"`
	Aliases []string `json:"aliases,omitempty"`
}

// chapterEntries returns an entry for the text under each heading.
func chapterEntries(c chapter, doc document) []searchEntry {
	var entries []searchEntry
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
		}
	}
	return entries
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
