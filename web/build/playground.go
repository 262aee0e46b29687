package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// frameMarker is the place of the script in sandbox.html.
const frameMarker = "/* sandbox/frame.ts */"

// playground returns the files of the page, made with npm's packages or without.
// Its index.html is a template, which pages fills in.
func (p *project) playground(npm bool, notices bundledPackages) (tree, error) {
	site, err := readTree(p.web("playground", "static"))
	if err != nil {
		return nil, err
	}
	// The styles go into playground.css.
	maps.DeleteFunc(site, func(name string, _ []byte) bool { return strings.HasSuffix(name, ".css") })
	page := minified("playground/main.ts", "playground/sandbox.ts", "playground/intro.ts", "playground/file-worker.ts")
	page.EntryPointsAdvanced = []api.EntryPoint{{InputPath: "playground/static/playground.css", OutputPath: "playground"}}
	page.Plugins = []api.Plugin{
		externalLibrary(),
		externalSandbox(),
		jsonModule("playground:examples", func() (any, error) { return p.examples() }),
	}
	scripts, err := p.bundleForSite(page, npm, notices)
	if err != nil {
		return nil, err
	}
	maps.Copy(site, scripts)
	if npm {
		if scripts, err = p.completion(notices); err != nil {
			return nil, err
		}
		maps.Copy(site, scripts)
	}

	// The sandbox can load nothing, so its scripts hold all that they need, and
	// are evaluated as plain scripts.
	sandbox := minified("playground/sandbox/frame.ts", "playground/sandbox/worker.ts")
	sandbox.Format = api.FormatIIFE
	sandbox.Plugins = []api.Plugin{p.goSupport()}
	sandbox.Define = map[string]string{"import.meta.url": `"playground:/"`}
	if scripts, err = p.bundleForSite(sandbox, npm, notices); err != nil {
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
		build.OnResolve(api.OnResolveOptions{Filter: `^\.\.?/sandbox\.js$`}, func(api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: "./sandbox.js", External: true}, nil
		})
	}}
}

// withoutNpm maps the end of each import that needs npm's packages to the file
// under web/ that stands in for it where they are not installed.
var withoutNpm = map[string]string{
	"/codemirror.js": "playground/editor/plain.ts",
	"/full-text.js":  "pages/search/substrings.ts",
}

// hasNpm reports whether npm has installed the packages that the site bundles.
func (p *project) hasNpm() bool {
	return exists(p.web("node_modules", "@codemirror", "view"))
}

// bundleForSite is bundle for the site's scripts, which may use npm's packages.
func (p *project) bundleForSite(options api.BuildOptions, npm bool, notices bundledPackages) (tree, error) {
	options.Banner = map[string]string{"js": "/*! For the licences of the parts, see licences.txt. */"}
	if !npm {
		options.Plugins = append(options.Plugins, p.standIns())
	}
	return p.bundle(notices.collect(options))
}

// standIns redirects the imports that withoutNpm lists.
func (p *project) standIns() api.Plugin {
	return api.Plugin{Name: "stand-ins", Setup: func(build api.PluginBuild) {
		for suffix, standIn := range withoutNpm {
			build.OnResolve(api.OnResolveOptions{Filter: regexp.QuoteMeta(suffix) + "$"}, func(api.OnResolveArgs) (api.OnResolveResult, error) {
				return api.OnResolveResult{Path: p.web(standIn)}, nil
			})
		}
	}}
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
