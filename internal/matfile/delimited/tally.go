package delimited

import (
	"fmt"

	"github.com/tilemat/tilemat/internal/matfile/text"
)

// A tally counts the lines that met one fate, so that they share one note.
type tally struct {
	count int
	first int    // the number of the first
	text  string // and its content, quoted
}

func (t *tally) add(r *record) {
	if t.count++; t.count > 1 {
		return
	}
	if t.first, t.text = r.line, quote(r.cells); r.comment != nil {
		t.text = text.Quote(r.comment)
	}
}

func (t *tally) lines() string {
	if t.count == 1 {
		return fmt.Sprintf("line %d", t.first)
	}
	return fmt.Sprintf("line %d and %d more", t.first, t.count-1)
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
