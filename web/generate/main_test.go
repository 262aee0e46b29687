package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestBindingsAreCurrent(t *testing.T) {
	const root = "../.."
	files, err := generate(root)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, err := os.ReadFile(filepath.Join(root, name)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s does not match package tilemat (%v): run `go generate ./web`", name, err)
		}
	}
}
