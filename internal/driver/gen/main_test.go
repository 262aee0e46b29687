package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestMethodsAreCurrent(t *testing.T) {
	root := filepath.Join("..", "..", "..")
	if _, err := os.Stat(filepath.Join(root, "go.mod")); err != nil {
		t.Skip("not run in the source tree")
	}
	want, err := generate(root)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(filepath.Join(root, outputFile)); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s is out of date (%v): run go generate ./...", outputFile, err)
	}
}
