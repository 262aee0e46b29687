package shaders

import (
	"strings"

	"github.com/tilemat/tilemat/internal/driver"
)

// writer collects the text of a kernel.
type writer struct{ strings.Builder }

// put adds a line or more, as expand gives them.
func (w *writer) put(text string, args ...any) {
	w.WriteString(expand(text, args...))
	w.WriteByte('\n')
}

// repeat puts text count times, with $0 for the turn and $1 for that component of a vector.
func (w *writer) repeat(count int, text string) {
	for n := range count {
		w.put(text, n, components[n%4])
	}
}

// expand replaces $0 to $9 in text by the arguments, which are ints or strings.
func expand(text string, args ...any) string {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(text, "$")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		b.WriteString(driver.Sprintf("%v", args[after[0]-'0']))
		text = after[1:]
	}
}

// list joins item(0) to item(n−1) with commas.
func list(n int, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ", ")
}

// components names the parts of a vector or a T4.
var components = [...]string{"x", "y", "z", "w"}
