package main

import (
	"strings"
	"testing"
)

func TestLicencesAreThoseOfWhatIsBundled(t *testing.T) {
	p := &project{root: t.TempDir()}
	files := tree{
		"LICENSE":                               []byte("our terms"),
		"web/main.js":                           []byte(`import { a } from "@scope/used"; import { b } from "unused"; a();`),
		"web/bare.js":                           []byte(`import "bare";`),
		"web/node_modules/@scope/used/index.js": []byte(`export function a() { alert(1); }`),
		"web/node_modules/@scope/used/LICENSE":  []byte("terms of used"),
		"web/node_modules/unused/index.js":      []byte(`export function b() { alert(2); }`),
		"web/node_modules/unused/LICENSE":       []byte("terms of unused"),
		"web/node_modules/bare/index.js":        []byte(`alert(3);`),
	}
	if err := files.write(p.root); err != nil {
		t.Fatal(err)
	}
	licencesOf := func(script string) (string, error) {
		notices := bundledPackages{}
		if _, err := p.bundleForSite(minified(script), true, notices); err != nil {
			t.Fatal(err)
		}
		text, err := p.licences(notices)
		return string(text), err
	}

	text, err := licencesOf("main.js")
	if err != nil || !strings.Contains(text, "our terms") || !strings.Contains(text, "@scope/used\n\nterms of used") || strings.Contains(text, "unused") {
		t.Errorf("licences = %q, %v", text, err)
	}
	if _, err := licencesOf("bare.js"); err == nil || !strings.Contains(err.Error(), "bare, which has no licence") {
		t.Errorf("a package without a licence gave %v", err)
	}
}
