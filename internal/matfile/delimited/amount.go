package delimited

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// An amount is a cell such as 12.5%, $3 or (2.25), taken apart.
type amount struct {
	number cell   // with its sign, which brackets make negative
	unit   string // "%" or a currency; empty for a number that only has brackets
}

var currencyWords = strings.Fields("USD EUR GBP JPY CHF CAD AUD NZD CNY INR BRL MXN SEK NOK DKK PLN CZK kr zł Kč")

func isUnit(s string) bool {
	// A country's letters may come before a currency sign, as in US$ and R$.
	sign := strings.TrimLeftFunc(s, unicode.IsUpper)
	r, size := utf8.DecodeRuneInString(sign)
	return s == "%" || size == len(sign) && len(s)-size <= 2 && unicode.Is(unicode.Sc, r) || slices.Contains(currencyWords, s)
}

// splitAmount takes a cell apart, if it is a number with a unit or in brackets.
func (r *cellReader) splitAmount(c cell) (a amount, ok bool) {
	const blanks = " '" // toASCII makes an apostrophe of a special space
	s, sign := string(toASCII(c.text)), ""
	cutSign := func() {
		switch s = strings.Trim(s, blanks); {
		case sign != "" || len(s) < 2:
		case s[0] == '(' && s[len(s)-1] == ')':
			s, sign = strings.Trim(s[1:len(s)-1], blanks), "-"
		case s[0] == '-' || s[0] == '+':
			s, sign = s[1:], s[:1]
		}
	}
	cutSign()
	isNumeric := func(r rune) bool { return strings.ContainsRune("0123456789.,+-()"+blanks, r) }
	if start := strings.IndexFunc(s, isNumeric); start > 0 {
		a.unit, s = s[:start], s[start:]
	} else if start == 0 {
		end := strings.LastIndexFunc(s, isNumeric) + 1
		a.unit, s = s[end:], s[:end]
	}
	if a.unit == "" && (sign != "-" || !bytes.HasPrefix(toASCII(c.text), []byte("("))) || a.unit != "" && !isUnit(a.unit) {
		return a, false
	}
	if cutSign(); s == "-" && a.unit != "%" && a.unit != "" {
		s = "0" // as the accounting format of spreadsheets shows it
	}
	a.number = cell{text: []byte(sign + s), quoted: true}
	return a, strings.ContainsAny(s, "0123456789") && !strings.ContainsAny(s, "ij") && (r.reads(a.number, '.') || r.reads(a.number, ','))
}

func (r *cellReader) isAmount(c cell) bool {
	if !bytes.ContainsAny(c.text, "0123456789-") {
		return false
	}
	a, ok := r.splitAmount(c)
	return ok && a.unit != ""
}

// hundredth moves the decimal point, since dividing by 100 would round a second time.
func hundredth(v float64) float64 {
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', -1, 64), "e")
	power, err := strconv.Atoi(exponent)
	if err != nil { // Inf
		return v
	}
	v, _ = strconv.ParseFloat(digits+"e"+strconv.Itoa(power-2), 64)
	return v
}

// content is what a column of the matrix has held so far.
type content uint8

const (
	nothing content = iota
	onlyMissing
	plainNumbers
	percentages
	money // among which a number may lack the currency
)

// learnUnits finds the columns of the sample that hold percentages or money, and from
// then on counts their cells as numbers.
func (b *body) learnUnits() {
	for i, j := range b.columns {
		count := countKinds(b.survey.data, j)
		if count[number] > 0 {
			b.held[i] = plainNumbers
		}
		if count[word]+count[nearNumber] == 0 {
			continue
		}
		for _, r := range b.survey.data {
			if r.kind(j) < nearNumber {
				continue
			}
			if a, ok := b.style.reader.splitAmount(r.cells[j]); ok && a.unit != "" && b.adopt(i, a.unit) {
				r.count[r.kinds[j]]--
				r.count[number]++
				r.kinds[j], r.cells[j] = number, a.number
			}
		}
	}
}

// adopt reports whether a column of the matrix can take a cell with this unit, which is
// then its own.
func (b *body) adopt(i int, unit string) bool {
	switch held := b.held[i]; {
	case held > plainNumbers:
		return b.units[i] == unit || unit == "" && held == money
	case unit == "", unit == "%" && held == plainNumbers:
		return false
	case unit == "%":
		b.held[i] = percentages
	default:
		b.held[i] = money
	}
	b.units[i] = unit
	return true
}

// takeMarkFromCurrency settles on a decimal point if a column is in a currency whose users
// write one, so that $1,234 is in no doubt.
func (b *body) takeMarkFromCurrency() {
	for i, j := range b.columns {
		if b.held[i] == money && b.survey.delimiter != ';' && slices.Contains([]string{"$", "US$", "£", "¥", "₹"}, b.units[i]) {
			b.style.mark, b.style.shownAt = '.', position{b.widthLine, j + 1}
			return
		}
	}
}

// readAmount reads the cell for column i of the matrix as a percentage or as money.
func (b *body) readAmount(r *record, i int) (value, error) {
	j := b.columns[i]
	a, ok := b.style.reader.splitAmount(r.cells[j])
	if !ok || !b.adopt(i, a.unit) {
		return value{}, b.notNumber(r, i)
	}
	v, ok, err := b.style.read(a.number, position{r.line, j + 1})
	if err == nil && !ok {
		err = b.notNumber(r, i)
	}
	if a.unit == "%" {
		v.z = complex(hundredth(real(v.z)), 0)
	} else if bytes.IndexByte(r.cells[j].text, '(') >= 0 && b.bracketed.count == 0 {
		b.bracketed.add(&record{line: r.line, cells: r.cells[j : j+1]})
	}
	return v, err
}

// takePlain records that column i of the matrix has a number with no unit.
func (b *body) takePlain(r *record, i int) error {
	if b.held[i] == percentages {
		return b.notNumber(r, i)
	}
	b.held[i] = max(b.held[i], plainNumbers)
	return nil
}

func (b *body) noteUnits(t *table.Table) {
	var units []string
	columns := map[string][]int{}
	for i, j := range b.columns {
		if unit := b.units[i]; unit != "" {
			if columns[unit] = append(columns[unit], j); len(columns[unit]) == 1 {
				units = append(units, unit)
			}
		}
	}
	for _, unit := range units {
		if list := b.describeAll(columns[unit]); unit == "%" {
			t.Notef("read the percentages in %s as fractions: 50%% is 0.5", list)
		} else {
			t.Notef("read %s as amounts in the currency %s", list, text.Quote([]byte(unit)))
		}
	}
	if b.bracketed.count > 0 {
		t.Notef("read amounts in brackets as negative, such as %s on %s", b.bracketed.text, b.bracketed.lines())
	}
}
