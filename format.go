package tilemat

import "fmt"

// Format makes every verb of package fmt print what [Matrix.String] gives. It never
// waits: [Matrix.Text] gives the values.
func (m *Matrix[T]) Format(f fmt.State, verb rune) {
	layout := "%*s"
	if verb == 'q' {
		layout = "%*q"
	}
	width, _ := f.Width()
	if f.Flag('-') {
		width = -width
	}
	_, _ = fmt.Fprintf(f, layout, width, m.String()) // fmt's own buffer cannot fail
}
