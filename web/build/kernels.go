package main

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"regexp"
)

// compactKernels returns compact copies of the kernels' text, by their paths in the Go module.
func (p *project) compactKernels() (tree, error) {
	copies, files := tree{}, os.DirFS(p.root)
	err := fs.WalkDir(files, "shaders", func(name string, _ fs.DirEntry, err error) error {
		if ext := path.Ext(name); err != nil || ext != ".wgsl" && ext != ".cl" {
			return err
		}
		text, err := fs.ReadFile(files, name)
		copies[name] = compactKernel(name, text)
		return err
	})
	return copies, err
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
