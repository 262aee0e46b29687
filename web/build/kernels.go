package main

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
)

// kernelOverlay writes compact copies of the kernels' text, and returns the file that
// has `go build -overlay` embed them in place of the originals.
func (p *project) kernelOverlay() (string, error) {
	originals, dir := filepath.Join(p.root, "shaders"), p.web(".cache", "kernels")
	copies, replacements := tree{}, map[string]string{}
	files := os.DirFS(originals)
	err := fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		if ext := path.Ext(name); err != nil || ext != ".wgsl" && ext != ".cl" {
			return err
		}
		text, err := fs.ReadFile(files, name)
		copies[name] = compactKernel(name, text)
		replacements[filepath.Join(originals, name)] = filepath.Join(dir, name)
		return err
	})
	if err != nil {
		return "", err
	}
	const overlay = "overlay.json"
	if copies[overlay], err = json.Marshal(map[string]any{"Replace": replacements}); err != nil {
		return "", err
	}
	return filepath.Join(dir, overlay), copies.write(dir)
}

var (
	kernelComment     = regexp.MustCompile(` *//.*`)
	kernelIndentation = regexp.MustCompile(`(?m)^ +`)
)

// compactKernel returns what a browser needs of a file of kernel text. That is nothing
// of a file with OpenCL C in it, and no comments. Every line stays, so that an error's line
// number is true, and an indented line keeps one space, by which the linker knows it.
func compactKernel(name string, text []byte) []byte {
	text = kernelComment.ReplaceAll(text, nil)
	if path.Ext(name) == ".cl" || bytes.Contains(text, []byte("opencl {")) {
		return nil
	}
	return kernelIndentation.ReplaceAll(text, []byte(" "))
}
