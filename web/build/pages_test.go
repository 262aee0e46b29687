package main

import (
	"html"
	"maps"
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/web/internal/docsite"
)

var (
	linkAttribute = regexp.MustCompile(`<(\w+)[^<>]* (?:href|src)="([^"]*)"`)
	idAttribute   = regexp.MustCompile(`<\w[^<>]* id="([^"]*)"`)
)

// siteWithoutLibrary returns all that the site has outside its copy of the package.
func siteWithoutLibrary(t *testing.T, p *project, npm bool, declarations []docsite.Declaration) tree {
	t.Helper()
	notices := bundledPackages{}
	site, err := p.playground(npm, notices)
	if err != nil {
		t.Fatal(err)
	}
	pages, err := p.pages(npm, notices, declarations)
	if err != nil {
		t.Fatal(err)
	}
	maps.Copy(site, pages)
	if site["licences.txt"], err = p.licences(notices); err != nil {
		t.Fatal(err)
	}
	if used := len(notices) > 0; used != npm {
		t.Errorf("with npm = %v, the site bundles %v", npm, notices)
	}
	return site
}

// checkLinks fails for a link that leads nowhere or out of the site's folder, and for a file from another host.
func checkLinks(t *testing.T, site tree) {
	t.Helper()
	anchors := map[string]bool{}
	pages := maps.Clone(site)
	maps.DeleteFunc(pages, func(name string, _ []byte) bool { return path.Ext(name) != ".html" || name == "sandbox.html" })
	for name, content := range pages {
		for _, match := range idAttribute.FindAllSubmatch(content, -1) {
			anchor := name + "#" + html.UnescapeString(string(match[1]))
			if anchors[anchor] {
				t.Errorf("%s names two places", anchor)
			}
			anchors[anchor] = true
		}
	}
	for name, content := range pages {
		links := linkAttribute.FindAllStringSubmatch(string(content), -1)
		if len(links) == 0 {
			t.Errorf("%s has no links", name)
		}
		for _, link := range links {
			target, err := url.Parse(html.UnescapeString(link[2]))
			if err != nil {
				t.Fatal(err)
			}
			file := target.Path
			switch {
			case target.IsAbs() && link[1] == "a", file == "./":
				continue
			case file == "":
				file = name
			}
			if site[file] == nil || (target.Fragment != "" && !anchors[file+"#"+target.Fragment]) {
				t.Errorf("%s links to %s, which the site lacks", name, link[2])
			}
		}
	}
}

func TestSiteWithOnlyGoLinksToNothingThatItLacks(t *testing.T) {
	site := siteWithoutLibrary(t, checkout(t), false, nil)
	checkLinks(t, site)
	if !strings.Contains(string(site["manual.html"]), `id="linalg/errors"`) {
		t.Error("the manual lacks the docs")
	}
	// The route stays, for those who come with a link.
	if !strings.Contains(string(site["reference.html"]), "make deps") {
		t.Error("reference.html should say how to get the reference")
	}
	for _, name := range []string{"index.html", "manual.html", "check.html", "search.json"} {
		if regexp.MustCompile(`(href=|"url":)"reference\.html`).Match(site[name]) {
			t.Errorf("%s links to the reference", name)
		}
	}
}

func TestWholeSiteLinksToNothingThatItLacks(t *testing.T) {
	p := checkout(t)
	declarations, err := p.describeAPI(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if declarations == nil {
		t.Skip("TypeDoc is not installed")
	}
	site := siteWithoutLibrary(t, p, true, declarations)
	checkLinks(t, site)
	reference := string(site["reference.html"])
	for id, want := range map[string]bool{"Matrix.matMul": true, "Linalg.eig": true, "OpenOptions.device": true, "Playground.show": true, "Tilemat.session": false} {
		if strings.Contains(reference, `id="`+id+`"`) != want {
			t.Errorf("the reference has %s: %v, want %v", id, !want, want)
		}
	}
}
