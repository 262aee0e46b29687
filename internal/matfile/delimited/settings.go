package delimited

import (
	"strings"

	"github.com/tilemat/tilemat/internal/matfile/table"
)

// settings are the options of a read, checked and parsed.
type settings struct {
	*table.Options
	delimiter       byte     // 0 if it is to be inferred
	mark            byte     // the decimal mark; likewise
	comments        []string // what may start a comment line
	columns, oneHot selection
}

var delimiterNames = map[string]byte{"comma": ',', "semicolon": ';', "tab": '\t', `\t`: '\t', "space": ' ', "pipe": '|'}

// Check returns an error if an option for delimited text is invalid.
func Check(o *table.Options) error {
	_, err := parseSettings(o)
	return err
}

func parseSettings(o *table.Options) (*settings, error) {
	invalid := func(name string, value any, rule string) (*settings, error) {
		return nil, table.Errorf(table.ErrOption, "%s: %s", o.Hint(name, value), rule)
	}
	s := &settings{Options: o, delimiter: delimiterNames[o.Delimiter]}
	if s.delimiter == 0 && o.Delimiter != "" {
		if len(o.Delimiter) > 1 || strings.ContainsAny(o.Delimiter, "\x00\"\r\n0123456789.+-eE") {
			return invalid("delimiter", o.Delimiter, "use comma, semicolon, tab, space, pipe, or one ASCII character that no number holds")
		}
		s.delimiter = o.Delimiter[0]
	}
	switch o.Decimal {
	case "":
	case "point", ".":
		s.mark = '.'
	case "comma", ",":
		s.mark = ','
	default:
		return invalid("decimal", o.Decimal, "use point or comma")
	}
	switch o.Comment {
	case "":
		s.comments = []string{"#", "%", "//", "```"}
	case "none":
	default:
		s.comments = []string{o.Comment}
	}
	switch {
	case o.Header != nil && *o.Header < 0:
		return invalid("header", *o.Header, "a count of rows cannot be negative")
	case o.Skip < 0:
		return invalid("skip", o.Skip, "a count of lines cannot be negative")
	case o.SkipFooter < 0:
		return invalid("skipFooter", o.SkipFooter, "a count of lines cannot be negative")
	}
	var err error
	if s.columns, err = s.parseSelection("columns", o.Columns); err != nil {
		return nil, err
	}
	s.oneHot, err = s.parseSelection("oneHot", o.OneHot)
	return s, err
}
