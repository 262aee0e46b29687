package main

import (
	"bytes"
	"io"
	"maps"
	"slices"
	"testing"

	"github.com/andybalholm/brotli"
)

func TestPrecompressRedoesOnlyWhatChanged(t *testing.T) {
	old := tree{
		"same.js": []byte("same"), "same.js.br": []byte("kept"),
		"new.js": []byte("before"), "new.js.br": []byte("stale"),
	}
	site := tree{"same.js": []byte("same"), "new.js": []byte("after"), "photo.png": {1}}
	if err := precompress(site, old, map[string]bool{".br": true, ".gz": true}); err != nil {
		t.Fatal(err)
	}
	want := []string{"new.js", "new.js.br", "new.js.gz", "photo.png", "same.js", "same.js.br", "same.js.gz"}
	if got := slices.Sorted(maps.Keys(site)); !slices.Equal(got, want) {
		t.Errorf("files = %v, want %v", got, want)
	}
	if got := string(site["same.js.br"]); got != "kept" {
		t.Errorf("an unchanged file was compressed again: %q", got)
	}
	got, err := io.ReadAll(brotli.NewReader(bytes.NewReader(site["new.js.br"])))
	if err != nil || string(got) != "after" {
		t.Errorf("new.js.br holds %q, %v", got, err)
	}
}

func TestAQuickBuildKeepsOnlyTheBrotliThatIsCurrent(t *testing.T) {
	old := tree{"same.js": {1}, "same.js.br": {2}, "new.js": {3}, "new.js.br": {4}}
	site := tree{"same.js": {1}, "new.js": {5}}
	if err := precompress(site, old, map[string]bool{".gz": true}); err != nil {
		t.Fatal(err)
	}
	want := []string{"new.js", "new.js.gz", "same.js", "same.js.br", "same.js.gz"}
	if got := slices.Sorted(maps.Keys(site)); !slices.Equal(got, want) {
		t.Errorf("files = %v, want %v", got, want)
	}
}

func TestWriteLeavesExactlyTheTree(t *testing.T) {
	dir := t.TempDir()
	second := tree{"a": []byte("1"), "sub/b": []byte("3"), "empty": {}}
	for _, files := range []tree{{"a": []byte("1"), "sub/b": []byte("2"), "gone": {0}}, second} {
		if err := files.write(dir); err != nil {
			t.Fatal(err)
		}
	}
	got, err := readTree(dir)
	if err != nil || !maps.EqualFunc(got, second, bytes.Equal) {
		t.Errorf("folder holds %q, %v; want %q", got, err, second)
	}
}
