package main

import (
	"fmt"
	"regexp"

	"github.com/evanw/esbuild/pkg/api"
)

// script bundles web/src. Names are not minified, and lines stay short, as both show in stack traces.
func (p *project) script(format api.Format, extension string) (tree, error) {
	files, err := p.bundle(api.BuildOptions{
		EntryPoints:      []string{"src/index.ts"},
		Format:           format,
		OutExtension:     map[string]string{".js": extension},
		Plugins:          []api.Plugin{p.goSupport()},
		Inject:           []string{"src/timers.ts"},
		Banner:           map[string]string{"js": "/*! tilemat: MIT licence. Holds parts of Go: see LICENSE-GO. */"},
		MinifyWhitespace: true,
		MinifySyntax:     true,
		LineLimit:        200,
	})
	for name, text := range files {
		files[name] = joinFileURLs(text)
	}
	return files, err
}

var (
	fileURL         = regexp.MustCompile(`new\s+URL\(\s*("[^"]+")\s*,\s*import\s*\.\s*meta\s*\.\s*url\s*\)`)
	continuedString = regexp.MustCompile(`\\\n`)
)

// joinFileURLs puts each new URL("./file", import.meta.url) back on one line, wherever
// the limit on lines has broken it. Vite finds the files to copy by matching that text.
func joinFileURLs(script []byte) []byte {
	return fileURL.ReplaceAllFunc(script, func(expression []byte) []byte {
		file := continuedString.ReplaceAll(fileURL.FindSubmatch(expression)[1], nil)
		return fmt.Appendf(nil, "new URL(%s,import.meta.url)", file)
	})
}
