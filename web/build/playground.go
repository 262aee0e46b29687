package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// frameMarker is the place of the script in sandbox.html.
const frameMarker = "/* sandbox/frame.ts */"

// playground returns the files of the page, with CodeMirror or the plain editor.
func (p *project) playground(codeMirror bool) (tree, error) {
	site, err := readTree(p.web("playground", "static"))
	if err != nil {
		return nil, err
	}
	page := minified("playground/main.ts", "playground/sandbox.ts", "playground/export-worker.ts")
	page.Plugins = []api.Plugin{
		externalLibrary(),
		externalSandbox(),
		jsonModule("playground:examples", func() (any, error) { return p.examples() }),
		jsonModule("playground:api", func() (any, error) { return p.reference() }),
	}
	if codeMirror {
		page.Banner = map[string]string{"js": "/*! For the licences of the parts, see licences.txt. */"}
		if site["licences.txt"], err = p.editorLicences(); err != nil {
			return nil, err
		}
	} else {
		page.Plugins = append(page.Plugins, p.plainEditor())
	}
	scripts, err := p.bundle(page)
	if err != nil {
		return nil, err
	}
	maps.Copy(site, scripts)

	// The sandbox can load nothing, so its scripts hold all that they need, and
	// are evaluated as plain scripts.
	sandbox := minified("playground/sandbox/frame.ts", "playground/sandbox/worker.ts")
	sandbox.Format = api.FormatIIFE
	sandbox.Plugins = []api.Plugin{p.goSupport()}
	sandbox.Define = map[string]string{"import.meta.url": `"playground:/"`}
	if scripts, err = p.bundle(sandbox); err != nil {
		return nil, err
	}
	site["sandbox-worker.js"] = scripts["worker.js"]
	site["sandbox.html"] = bytes.Replace(site["sandbox.html"], []byte(frameMarker), scripts["frame.js"], 1)
	return site, nil
}

func minified(entryPoints ...string) api.BuildOptions {
	return api.BuildOptions{EntryPoints: entryPoints, MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true}
}

// externalSandbox keeps sandbox.js out of main.js, so that the page can run it first.
func externalSandbox() api.Plugin {
	return api.Plugin{Name: "sandbox", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: `^\./sandbox\.js$`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: args.Path, External: true}, nil
		})
	}}
}

// hasCodeMirror reports whether npm has installed the full editor.
func (p *project) hasCodeMirror() bool {
	return exists(p.web("node_modules", "@codemirror", "view"))
}

// plainEditor points the import of the full editor at the plain one.
func (p *project) plainEditor() api.Plugin {
	return api.Plugin{Name: "plain-editor", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: `/codemirror\.js$`}, func(api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: p.web("playground", "editor", "plain.ts")}, nil
		})
	}}
}

// editorLicences returns the licences of CodeMirror's packages, which ask to travel with them.
func (p *project) editorLicences() ([]byte, error) {
	var all []byte
	for _, packages := range strings.Fields("@codemirror/* @lezer/* @marijn/* crelt style-mod w3c-keyname") {
		paths, err := filepath.Glob(p.web("node_modules", packages, "LICENSE"))
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			name := strings.TrimPrefix(filepath.Dir(path), p.web("node_modules")+string(filepath.Separator))
			all = fmt.Appendf(all, "%s\n\n%s\n", filepath.ToSlash(name), text)
		}
	}
	return all, nil
}

// jsonModule provides a module whose default export is what value returns.
func jsonModule(name string, value func() (any, error)) api.Plugin {
	return api.Plugin{Name: name, Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "^" + name + "$"}, func(api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: name, Namespace: name}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: name}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
			v, err := value()
			encoded, encodeErr := json.Marshal(v)
			return api.OnLoadResult{Contents: new(string(encoded)), Loader: api.LoaderJSON}, errors.Join(err, encodeErr)
		})
	}}
}

// example is an item of the gallery.
type example struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Summary string `json:"summary"`
	Code    string `json:"code"`
}

var (
	exampleName    = regexp.MustCompile(`^\d+-([a-z0-9-]+)\.js$`)
	exampleHeading = regexp.MustCompile(`^// (.+?): (.+)\n`)
)

// examples returns the gallery, in the order of the numbers that start its files' names.
func (p *project) examples() ([]example, error) {
	files, err := readTree(p.web("playground", "examples"))
	if err != nil {
		return nil, err
	}
	var all []example
	byNumber := func(a, b string) int {
		return cmp.Or(strings.Index(a, "-")-strings.Index(b, "-"), strings.Compare(a, b))
	}
	for _, name := range slices.SortedFunc(maps.Keys(files), byNumber) {
		id := exampleName.FindStringSubmatch(name)
		if id == nil {
			continue
		}
		code := strings.ReplaceAll(string(files[name]), "\r\n", "\n")
		heading := exampleHeading.FindStringSubmatch(code)
		if heading == nil {
			return nil, fmt.Errorf("the example %s must start with a line like // Title: Summary", name)
		}
		all = append(all, example{ID: id[1], Title: heading[1], Summary: heading[2], Code: code})
	}
	return all, nil
}
