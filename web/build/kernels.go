package main

import (
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
)

// kernelOverlay writes copies of the kernels' text without comments, and returns the file
// that has `go build -overlay` embed them in place of the originals. The comments would
// only add to the download: templates drop them as they are rendered.
func (p *project) kernelOverlay() (string, error) {
	originals, dir := filepath.Join(p.root, "shaders"), p.web(".cache", "kernels")
	copies, replacements := tree{}, map[string]string{}
	files := os.DirFS(originals)
	err := fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		if ext := path.Ext(name); err != nil || ext != ".wgsl" && ext != ".cl" {
			return err
		}
		text, err := fs.ReadFile(files, name)
		copies[name] = withoutComments(text)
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

var kernelComment = regexp.MustCompile(` *//.*`)

// withoutComments keeps every line, so that an error's line number stays true.
func withoutComments(text []byte) []byte { return kernelComment.ReplaceAll(text, nil) }
