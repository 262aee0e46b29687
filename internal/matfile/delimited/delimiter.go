package delimited

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tilemat/tilemat/internal/matfile/text"
)

// delimiters are those that are inferred, in the order of preference: a comma
// or a space may well stand inside the cells that a tab or semicolon separates.
const delimiters = "\t;|, "

// chooseDelimiter returns the delimiter, and the sample without any line that
// only declares it.
func chooseDelimiter(s *settings, sample []text.Line) (byte, []text.Line) {
	chosen := s.delimiter
	if len(sample) > 0 {
		// Excel's convention.
		if rest, ok := bytes.CutPrefix(bytes.Trim(sample[0].Text, `"`), []byte("sep=")); ok && len(rest) == 1 && rest[0] != 0 {
			if sample = sample[1:]; chosen == 0 {
				chosen = rest[0]
			}
		}
	}
	if chosen != 0 {
		return chosen, sample
	}

	holds := func(c byte) bool {
		return slices.ContainsFunc(sample, func(l text.Line) bool { return bytes.IndexByte(l.Text, c) >= 0 })
	}
	candidates, fallback := []byte(delimiters), byte(',')
	if s.mark == ',' && !holds('"') { // a comma can be both only where cells are quoted
		candidates, fallback = bytes.ReplaceAll(candidates, []byte(","), nil), ';'
	}
	scores := make([]score, len(candidates))
	best := 0
	for i, d := range candidates {
		if holds(d) || d == fallback {
			scores[i] = scoreDelimiter(s, sample, d)
			best = max(best, scores[i].numeric)
		}
	}
	// A title or a comment can tip the count, so the preferred one need only come near the best.
	for i, d := range candidates {
		if n := scores[i].numeric; n > 0 && 2*n >= best && n >= scores[i].single {
			return d, sample
		}
	}
	// There is one column, or no number: choose what will give the clearest error.
	for i, d := range candidates {
		if d != ' ' && scores[i].split > scores[i].single || d == ' ' && scores[i].amounts > max(scores[i].single, 1) {
			return d, sample
		}
	}
	return fallback, sample
}

// A score counts the rows of a sample, as one delimiter splits them.
type score struct {
	numeric int // of several cells with numbers among them, less those with a cell that is several numbers
	single  int // of one number
	split   int // of several cells
	amounts int // of those, with a percentage or money among them
}

func scoreDelimiter(s *settings, sample []text.Line, delimiter byte) (total score) {
	const enoughCells = 32
	rows := scanner{settings: s, next: replay(sample, endOfFile), delimiter: delimiter, enough: enoughCells}
	reader := cellReader{missing: s.Missing, delimiter: delimiter}
	for {
		r, err := rows.scan()
		if err != nil { // if it is more than the end, the reading proper will report it
			return total
		}
		hasValue, hasFused, hasAmount := false, false, false
		for _, c := range r.cells[:min(len(r.cells), enoughCells)] {
			k := reader.kind(c)
			// Between spaces an amount may be part of a name, as in "Up 5%", so it counts only in the last resort.
			if k > number && reader.isAmount(c) {
				if hasAmount = true; delimiter != ' ' {
					k = number
				}
			}
			hasValue = hasValue || k == number || k == missing
			hasFused = hasFused || k > number && isFused(&reader, c)
		}
		if len(r.cells) > 1 {
			if total.split++; hasAmount {
				total.amounts++
			}
		}
		switch {
		case hasFused:
			total.numeric--
		case hasValue && len(r.cells) > 1:
			total.numeric++
		case hasValue && !bytes.ContainsAny(r.cells[0].text, delimiters):
			total.single++
		}
	}
}

// isFused reports whether a cell is numbers that another delimiter separates.
func isFused(reader *cellReader, c cell) bool {
	if c.quoted || !bytes.ContainsAny(c.text, delimiters) {
		return false
	}
	for piece := range bytes.FieldsFuncSeq(c.text[:min(len(c.text), 256)], func(r rune) bool { return strings.ContainsRune(delimiters, r) }) {
		if part := (cell{text: bytes.Trim(piece, `"`)}); reader.kind(part) > number && !reader.isAmount(part) {
			return false
		}
	}
	return true
}
