package main

import "testing"

func TestCompactKernel(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.wgsl", "// What.\nfn f() {\n    const N = 4u / 2u; // Why.\n}\n", "\nfn f() {\n const N = 4u / 2u;\n}\n"},
		{"b.wgsl", "// Not opencl { }\nfn f() {}\n", "\nfn f() {}\n"},
		{"c.wgsl", "fn f() {\n  opencl { g(); }\n}\n", ""},
		{"d.cl", "void g() {}\n", ""},
	} {
		if got := string(compactKernel(c.name, []byte(c.text))); got != c.want {
			t.Errorf("%s became %q, want %q", c.name, got, c.want)
		}
	}
}
