package main

import "testing"

func TestJoinFileURLs(t *testing.T) {
	const want = "f(\nnew URL(\"./a.wasm\",import.meta.url),\nb)"
	for _, broken := range []string{
		want,
		"f(\nnew URL(\"./a.wasm\",import.meta.\nurl),\nb)",
		"f(\nnew URL(\n\"./a.w\\\nasm\",\nimport.meta.url),\nb)",
	} {
		if got := string(joinFileURLs([]byte(broken))); got != want {
			t.Errorf("%q became %q", broken, got)
		}
	}
}
