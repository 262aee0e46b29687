package delimited

import (
	"bytes"
	"errors"
	"io"

	"github.com/tilemat/tilemat/internal/matfile/text"
)

// A source returns the next line, valid until the next call, or io.EOF.
type source func() (text.Line, error)

func endOfFile() (text.Line, error) { return text.Line{}, io.EOF }

// withoutTop passes over the first count lines.
func withoutTop(next source, count int) source {
	if count == 0 {
		return next
	}
	return func() (text.Line, error) {
		for {
			if line, err := next(); err != nil || line.Number > count {
				return line, err
			}
		}
	}
}

// withoutFooter holds back the last count lines that are not blank.
func withoutFooter(next source, count int) source {
	if count == 0 {
		return next
	}
	var held []text.Line
	filled := 0
	return func() (text.Line, error) {
		for len(held) == 0 || filled <= count && !isBlank(held[0].Text) {
			line, err := next()
			if err != nil {
				return line, err
			}
			if held = append(held, line.Clone()); !isBlank(line.Text) {
				filled++
			}
		}
		line := held[0]
		if held = held[1:]; !isBlank(line.Text) {
			filled--
		}
		return line, nil
	}
}

// replay returns the given lines, and then those of rest.
func replay(lines []text.Line, rest source) source {
	return func() (text.Line, error) {
		if len(lines) == 0 {
			return rest()
		}
		line := lines[0]
		lines = lines[1:]
		return line, nil
	}
}

const sampleLines = 2000

// takeSample reads the top of the file, from which its layout is inferred. The
// rest is then held to that layout, so a poor sample can cause an error but no
// misreading.
func takeSample(next source) ([]text.Line, error) {
	const (
		enoughBytes = 256 << 10
		extraLines  = 3 // so that a very wide table shows more than its header
	)
	var sample []text.Line
	for size, extra := 0, 0; len(sample) < sampleLines && extra < extraLines; {
		line, err := next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		sample = append(sample, line.Clone())
		if size += len(line.Text); size > enoughBytes {
			extra++
		}
	}
	return sample, nil
}

func isBlank(b []byte) bool { return len(trim(b)) == 0 }

// trim removes blanks, and the NUL and Ctrl-Z with which some programs pad.
func trim(b []byte) []byte {
	if len(b) == 0 || b[0] > ' ' && b[len(b)-1] > ' ' {
		return b
	}
	return bytes.Trim(b, " \t\n\v\f\x00\x1a")
}
