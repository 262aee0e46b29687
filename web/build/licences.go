package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/evanw/esbuild/pkg/api"
)

var (
	// packageFolder matches the start of a path, up to the innermost npm package that holds it.
	packageFolder = regexp.MustCompile(`^.*node_modules/((?:@[^/]+/)?[^/]+)`)
	licenceFile   = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|thirdpartynotice)`)
)

// bundledPackages holds the folder of each npm package that has code in the site, by the package's name.
type bundledPackages map[string]string

// collect returns options that also record the packages in the bundle.
func (b bundledPackages) collect(options api.BuildOptions) api.BuildOptions {
	options.Metafile = true
	options.Plugins = append(options.Plugins, api.Plugin{Name: "licences", Setup: func(build api.PluginBuild) {
		build.OnEnd(func(result *api.BuildResult) (api.OnEndResult, error) {
			if len(result.Errors) > 0 {
				return api.OnEndResult{}, nil
			}
			return api.OnEndResult{}, b.add(result.Metafile)
		})
	}})
	return options
}

func (b bundledPackages) add(metafile string) error {
	var account struct {
		Outputs map[string]struct {
			Inputs map[string]struct{ BytesInOutput int }
		}
	}
	if err := json.Unmarshal([]byte(metafile), &account); err != nil {
		return err
	}
	for _, output := range account.Outputs {
		for path, input := range output.Inputs {
			if match := packageFolder.FindStringSubmatch(path); match != nil && input.BytesInOutput > 0 {
				b[match[1]] = filepath.FromSlash(match[0])
			}
		}
	}
	return nil
}

// licences returns the text of licences.txt: our own, Go's, and those of the bundled packages.
func (p *project) licences(bundled bundledPackages) ([]byte, error) {
	own, err := os.ReadFile(filepath.Join(p.root, "LICENSE"))
	if err != nil {
		return nil, err
	}
	const section = "==== %s\n\n%s\n"
	all := fmt.Appendf(nil, section+section, "tilemat", own, "Go", p.goLicence())
	for _, name := range slices.Sorted(maps.Keys(bundled)) {
		folder := bundled[name]
		if !filepath.IsAbs(folder) {
			folder = p.web(folder)
		}
		files, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		files = slices.DeleteFunc(files, func(file os.DirEntry) bool { return !licenceFile.MatchString(file.Name()) })
		if len(files) == 0 {
			return nil, fmt.Errorf("the site bundles %s, which has no licence file", name)
		}
		for _, file := range files {
			text, err := os.ReadFile(filepath.Join(folder, file.Name()))
			if err != nil {
				return nil, err
			}
			all = fmt.Appendf(all, section, name, text)
		}
	}
	return all, nil
}
