package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tilemat/tilemat/web/internal/docsite"
)

// pages returns the site's HTML, and the scripts and styles of all pages but the playground.
func (p *project) pages(npm bool, notices bundledPackages, declarations []docsite.Declaration) (tree, error) {
	options := minified("pages/book.ts", "pages/pages.css")
	options.EntryPointsAdvanced = []api.EntryPoint{
		{InputPath: "pages/check/page.ts", OutputPath: "check"},
		{InputPath: "pages/check/worker.ts", OutputPath: "check-worker"},
	}
	options.Plugins = []api.Plugin{externalLibrary()}
	site, err := p.bundleForSite(options, npm, notices)
	if err != nil {
		return nil, err
	}
	html, err := docsite.Build(os.DirFS(p.root), declarations)
	maps.Copy(site, html)
	return site, err
}

// describeAPI returns TypeDoc's account of the JavaScript API, or nothing if TypeDoc is not installed.
// It takes seconds, so its output is kept until a source changes.
func (p *project) describeAPI(ctx context.Context) ([]docsite.Declaration, error) {
	if _, err := exec.LookPath("node"); err != nil || !exists(p.web("node_modules", "typedoc")) {
		fmt.Fprintln(os.Stderr, "build: the site gets no JavaScript reference without TypeDoc: run `make deps`")
		return nil, nil
	}
	var inputs []tree
	for _, folder := range []string{"src", "playground/sandbox", "pages/reference"} {
		sources, err := readTree(p.web(folder))
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, sources)
	}
	files, err := p.cached("reference", func(dir string) error { return p.runTypeDoc(ctx, dir) }, inputs...)
	if err != nil {
		return nil, err
	}
	var declarations []docsite.Declaration
	err = json.Unmarshal(files[apiFile], &declarations)
	return declarations, err
}

const apiFile = "api.json"

// runTypeDoc writes apiFile to a folder.
func (p *project) runTypeDoc(ctx context.Context, dir string) error {
	script, err := p.bundle(api.BuildOptions{EntryPoints: []string{"pages/reference/describe.ts"}, Packages: api.PackagesExternal})
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, "node", "--input-type=module")
	cmd.Dir = p.web()
	cmd.Stdin = bytes.NewReader(script["describe.js"])
	out, err := output(cmd)
	if err != nil {
		return err
	}
	return tree{apiFile: []byte(out)}.write(dir)
}
