package kernel

import (
	"strings"

	"github.com/tilemat/tilemat/internal/driver"
)

// Writer collects the text of a kernel.
type Writer struct{ strings.Builder }

// Put adds a line or more, as expand gives them.
func (w *Writer) Put(text string, args ...any) {
	w.WriteString(Expand(text, args...))
	w.WriteByte('\n')
}

// Repeat puts text count times, with $0 for the turn and $1 for that component of a vector.
func (w *Writer) Repeat(count int, text string) {
	for n := range count {
		w.Put(text, n, Components[n%4])
	}
}

// Expand replaces $0 to $9 in text by the arguments, which are ints or strings.
func Expand(text string, args ...any) string {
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

// List joins item(0) to item(n−1) with commas.
func List(n int, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ", ")
}

// Components names the parts of a vector or a T4.
var Components = [...]string{"x", "y", "z", "w"}

// NamedKernel starts a launch of a kernel that has no template.
func (p *Planner) NamedKernel(name string, elem driver.DType) *Kernel {
	k := p.Kernel(nil, elem)
	k.Int(name, len(name))
	return k
}

// Variant notes a choice that changes the text of a kernel that has no template.
func (k *Kernel) Variant(choice int) { k.Int("", choice) }
