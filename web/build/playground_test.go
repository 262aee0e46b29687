package main

import (
	"bytes"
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
