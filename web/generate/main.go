// Command generate binds the methods of tilemat.Matrix to JavaScript. From their
// signatures and doc comments it writes wasm/operations.go, which calls the
// method of the same name in internal/core, and web/src/operations.ts.
//
// It runs in the web folder, by `go generate ./web`.
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	if err := run(".."); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

func run(root string) error {
	files, err := generate(root)
	if err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(root, name), content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// generate returns the generated files, by their paths from the module's root.
func generate(root string) (map[string][]byte, error) {
	methods, err := readMethods(root)
	if err != nil {
		return nil, err
	}
	bindings, err := renderGo(methods)
	return map[string][]byte{"wasm/operations.go": bindings, "web/src/operations.ts": renderTypeScript(methods)}, err
}
