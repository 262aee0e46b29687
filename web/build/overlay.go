package main

import (
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"

	"github.com/tilemat/tilemat/internal/version"
)

// labelSource gives a program an export that is named for its file and version. By it
// web/src/wasm-file.ts refuses a wrong or outdated copy before running any of it.
const labelSource = `package main

//go:wasmexport %s@%s
func fileLabel() {}
`

// overlay writes the sources that the wasm programs have in place of, or beside, those
// of the checkout, and returns the file that tells `go build -overlay` of them.
func (p *project) overlay() (string, error) {
	sources, err := p.compactKernels()
	if err != nil {
		return "", err
	}
	for _, m := range modules {
		sources[path.Join(m.program, "file_label.go")] = fmt.Appendf(nil, labelSource, m.file, version.Number)
	}
	dir, replacements := p.web(".cache", "overlay"), map[string]string{}
	for name := range sources {
		replacements[filepath.Join(p.root, name)] = filepath.Join(dir, name)
	}
	const index = "overlay.json"
	if sources[index], err = json.Marshal(map[string]any{"Replace": replacements}); err != nil {
		return "", err
	}
	return filepath.Join(dir, index), sources.write(dir)
}
