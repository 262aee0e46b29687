// Package released pins what users of a release rely on. Each text file here lists
// one interface, with one fact a line: a function with its signature, a flag with
// its default, a route. A test derives the same lines from today's code, and fails
// if a pinned one is gone. New lines pass, and `make pin` adds them to the files.
//
//	go.txt          the public Go packages   (goapi_test.go)
//	tilemat.txt     the command line         (cmd/tilemat/released_test.go)
//	server.txt      the server               (cmd/server/released_test.go)
//	javascript.txt  the npm package          (web/test/released.test.js)
package released

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// Check fails the test for each line of the file at path that is not in current.
// If $TILEMAT_TEST_PIN is set, it also adds the current lines to the file.
func Check(tb testing.TB, path string, current []string) {
	tb.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	pinned := strings.FieldsFunc(string(text), func(c rune) bool { return c == '\n' || c == '\r' })
	for _, line := range pinned {
		if !slices.Contains(current, line) {
			tb.Errorf("released, but now removed or changed: %s", line)
		}
	}
	if os.Getenv("TILEMAT_TEST_PIN") == "" {
		if len(pinned) == 0 {
			tb.Errorf("%s pins nothing", path)
		}
		return
	}
	all := slices.Concat(pinned, current)
	slices.Sort(all)
	if err := os.WriteFile(path, []byte(strings.Join(slices.Compact(all), "\n")+"\n"), 0o644); err != nil {
		tb.Fatal(err)
	}
}
