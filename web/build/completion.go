package main

import (
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// completionFolder is where the site keeps the worker that completes code in the editor.
const completionFolder = "completion"

// completion returns the files of that worker. It needs npm's packages, and takes the
// library's types from the package that was last built.
func (p *project) completion(notices bundledPackages) (tree, error) {
	options := minified("playground/editor/language/worker.ts")
	options.Plugins = []api.Plugin{
		externalTypeScript(),
		jsonModule("playground:declarations", func() (any, error) { return p.programDeclarations() }),
	}
	files, err := p.bundle(options)
	if err != nil {
		return nil, err
	}
	if files["typescript.js"], err = p.typeScriptBundle(); err != nil {
		return nil, err
	}
	if files["typescript-lib.json"], err = p.builtInDeclarations(); err != nil {
		return nil, err
	}
	notices["typescript"] = p.web("node_modules", "typescript")
	site := tree{}
	for name, content := range files {
		site[path.Join(completionFolder, name)] = content
	}
	return site, nil
}

// externalTypeScript keeps the compiler in a file of its own, which seldom changes, so
// that it is seldom bundled, compressed or downloaded again.
func externalTypeScript() api.Plugin {
	return api.Plugin{Name: "typescript", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: `^typescript$`}, func(api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: "./typescript.js", External: true}, nil
		})
	}}
}

// typeScriptBundle returns the compiler as a module for browsers. Minifying it takes
// seconds, so the result is kept for each version.
func (p *project) typeScriptBundle() ([]byte, error) {
	manifest, err := os.ReadFile(p.web("node_modules", "typescript", "package.json"))
	if err != nil {
		return nil, err
	}
	bundled, err := p.cached("typescript", func(dir string) error {
		options := minified("typescript")
		options.Banner = map[string]string{"js": "/*! TypeScript: see ../licences.txt. */"}
		files, err := p.bundle(options)
		if err != nil {
			return err
		}
		return files.write(dir)
	}, tree{"package.json": manifest})
	return bundled["typescript.js"], err
}

// builtInDeclarations returns, as JSON, TypeScript's declarations of the language and of a worker's globals.
func (p *project) builtInDeclarations() ([]byte, error) {
	folder := os.DirFS(p.web("node_modules", "typescript", "lib"))
	texts := map[string]string{}
	for _, pattern := range []string{"lib.es*.d.ts", "lib.decorators*.d.ts", "lib.webworker.d.ts"} {
		names, err := fs.Glob(folder, pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			text, err := fs.ReadFile(folder, name)
			if err != nil {
				return nil, err
			}
			texts["/"+name] = string(text)
		}
	}
	return json.Marshal(texts)
}

var relativeImport = regexp.MustCompile(`from "(\.[^"]*)\.js"`)

// programDeclarations returns, by path, the declarations of the package, and
// sandbox/api.ts with the files that it imports.
func (p *project) programDeclarations() (map[string]string, error) {
	dist, err := readTree(p.web("dist"))
	if err != nil {
		return nil, err
	}
	texts := map[string]string{}
	for name, text := range dist {
		if strings.HasSuffix(name, ".d.ts") {
			texts["/tilemat/"+name] = string(text)
		}
	}
	for queue := []string{"/playground/sandbox/api.ts"}; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if _, seen := texts[name]; seen {
			continue
		}
		text, err := os.ReadFile(p.web(filepath.FromSlash(name)))
		if err != nil {
			return nil, err
		}
		texts[name] = string(text)
		for _, match := range relativeImport.FindAllStringSubmatch(texts[name], -1) {
			queue = append(queue, path.Join(path.Dir(name), match[1]+".ts"))
		}
	}
	return texts, nil
}
