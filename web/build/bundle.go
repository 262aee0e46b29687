package main

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tilemat/tilemat/internal/version"
)

// bundle runs esbuild with the settings that all our bundles share, and returns
// the files that it makes.
func (p *project) bundle(options api.BuildOptions) (tree, error) {
	options.AbsWorkingDir = p.web()
	options.Outdir = p.web("out") // only names the results: nothing is written
	options.Bundle = true
	if options.Format == api.FormatDefault {
		options.Format = api.FormatESModule
	}
	options.Target = api.ES2022
	options.Charset = api.CharsetUTF8
	result := api.Build(options)
	if len(result.Errors) > 0 {
		messages := api.FormatMessages(result.Errors, api.FormatMessagesOptions{Kind: api.ErrorMessage})
		return nil, errors.New(strings.Join(messages, ""))
	}
	files := tree{}
	for _, file := range result.OutputFiles {
		name, err := filepath.Rel(options.Outdir, file.Path)
		if err != nil {
			return nil, err
		}
		files[filepath.ToSlash(name)] = file.Contents
	}
	return files, nil
}

// goSupport provides the module "go:support": the Go installation's
// wasm_exec.js, which must match the compiler, inside a function. The function's
// parameter shadows globalThis, so that what the script installs stays private.
// The module also exports the version number.
func (p *project) goSupport() api.Plugin {
	return api.Plugin{Name: "go-support", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: `^go:support$`}, func(api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: "wasm_exec.js", Namespace: "go"}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "go"}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
			script, err := os.ReadFile(filepath.Join(p.goRoot, "lib", "wasm", "wasm_exec.js"))
			// The script names the text codecs and fs without a qualifier.
			wrapped := "export function install(globalThis) {\nconst { TextDecoder, TextEncoder } = globalThis;\n" + string(script) +
				"\nconst fs = globalThis.fs;\nreturn globalThis.Go;\n}\nexport const versionNumber = " + strconv.Quote(version.Number)
			return api.OnLoadResult{Contents: &wrapped}, err
		})
	}}
}

// externalLibrary points imports of "tilemat" at the site's one copy of the
// package.
func externalLibrary() api.Plugin {
	return api.Plugin{Name: "library", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: `^tilemat$`}, func(api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: "./" + libraryFolder + "/index.js", External: true}, nil
		})
	}}
}
