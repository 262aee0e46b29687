package main

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// tree is a folder's content, by slash-separated path.
type tree map[string][]byte

// readTree loads a folder. One that does not exist is empty.
func readTree(dir string) (tree, error) {
	t := tree{}
	files := os.DirFS(dir)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		t[name], err = fs.ReadFile(files, name)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return t, nil
	}
	return t, err
}

// write makes dir hold exactly t. It leaves unchanged files alone, so that what
// depends on them is not rebuilt.
func (t tree) write(dir string) error {
	old, err := readTree(dir)
	if err != nil {
		return err
	}
	// Stale files go first: an interrupted build must not leave the compressed
	// form of one version beside the plain form of another.
	for name, before := range old {
		if after, ok := t[name]; ok && bytes.Equal(before, after) {
			continue
		}
		delete(old, name)
		if err := os.Remove(filepath.Join(dir, filepath.FromSlash(name))); err != nil {
			return err
		}
	}
	for name, content := range t {
		if _, current := old[name]; current {
			continue
		}
		if err := writeFile(filepath.Join(dir, filepath.FromSlash(name)), content); err != nil {
			return err
		}
	}
	return nil
}

// writeFile writes the whole file or none of it.
func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	partial := path + ".partial"
	if err := os.WriteFile(partial, content, 0o644); err != nil {
		return err
	}
	return os.Rename(partial, path)
}
