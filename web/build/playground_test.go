package main

import (
	"bytes"
	"slices"
	"testing"
)

func checkout(t *testing.T) *project {
	t.Helper()
	var p project
	if err := p.locate(t.Context()); err != nil {
		t.Fatal(err)
	}
	return &p
}

func TestPlaygroundBuildsWithoutNpm(t *testing.T) {
	notices := bundledPackages{}
	site, err := checkout(t).playground(false, notices)
	if err != nil {
		t.Fatal(err)
	}
	if len(notices) > 0 {
		t.Errorf("the build used npm's packages: %v", notices)
	}
	if page := site["main.js"]; !bytes.Contains(page, []byte("plain-editor")) || bytes.Contains(page, []byte("cm-editor")) {
		t.Error("main.js should hold the plain editor, and not CodeMirror")
	}
	if frame := []byte("sandbox.html"); !bytes.Contains(site["sandbox.js"], frame) || bytes.Contains(site["main.js"], frame) {
		t.Error("sandbox.js should make the sandbox's frame, and main.js not a second one")
	}
	if !bytes.Contains(site["sandbox.html"], []byte("new Worker")) {
		t.Errorf("sandbox.html lacks its script:\n%s", site["sandbox.html"])
	}
}

func TestReferenceFollowsTheSources(t *testing.T) {
	reference, err := checkout(t).reference()
	if err != nil {
		t.Fatal(err)
	}
	signatures := map[[2]string]string{
		{"Operations", "matMul"}: "(b: Matrix<T>): Matrix<T>",
		{"Matrix", "rows"}:       ": number",
		{"Tilemat", "io"}:        ": IO",
		{"Tilemat", "session"}:   "", // internal
		{"Tilemat", "fromData"}:  "(rows: number, cols: number, data: Float32Array, options?: TypeOptions<T>): Matrix<T>",
		{"Linalg", "eigh"}:       "(a: Matrix<T>, options?: EighOptions): Promise<{ values: Matrix<T>; vectors: Matrix<T> }>",
		{"Blas", "swap"}:         "(x: Matrix<T>, y: Matrix<T>): void",
		{"Playground", "show"}:   "(value: unknown, options?: ShowOptions): Promise<void>",
	}
	for path, want := range signatures {
		var got member
		if i := slices.IndexFunc(reference[path[0]], func(m member) bool { return m.Name == path[1] }); i >= 0 {
			got = reference[path[0]][i]
		}
		if got.Signature != want || (got.Doc == "") != (want == "") {
			t.Errorf("%v = %+v, want the signature %q and a doc", path, got, want)
		}
	}
}
