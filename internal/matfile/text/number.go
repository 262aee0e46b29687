package text

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

// Parser reads decimal numbers for one element type.
type Parser struct {
	single        bool // round once, to float32, and not by way of float64
	exactIntegers bool
}

// NewParser returns a parser for the type that o asks for.
func NewParser(o *table.Options) Parser {
	part := o.TypeOr(driver.Float64).Real()
	return Parser{single: part == driver.Float32, exactIntegers: part == driver.Float64 && !o.Round}
}

var powersOfTen = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
}

// Parse reads the whole of s as digits with an optional sign, decimal mark and
// exponent (E, or Fortran's D). The fit is Overflow for a number out of range,
// Rounded for a 64-bit integer that float64 changes, and otherwise Exact.
func (p Parser) Parse(s []byte, mark byte) (v float64, fit table.Fit, ok bool) {
	i := skipSign(s, 0)
	start, markAt, mantissa := i, -1, uint64(0)
	for ; i < len(s); i++ {
		if digit := s[i] - '0'; digit <= 9 {
			mantissa = mantissa*10 + uint64(digit)
		} else if s[i] == mark && markAt < 0 {
			markAt = i
		} else {
			break
		}
	}
	digits, decimals := i-start, 0
	if markAt >= 0 {
		digits, decimals = digits-1, i-markAt-1
	}
	hasExponent := i < len(s)
	exponent, ok := parseExponent(s[i:])
	if digits == 0 || !ok {
		return 0, table.Exact, false
	}
	if !hasExponent && digits < len(powersOfTen) && (!p.single || digits <= 7) {
		// Both operands are exact in the type, so their quotient is rounded once.
		return withSign(s, float64(mantissa)/powersOfTen[decimals]), table.Exact, true
	}
	if k := decimals - exponent; !p.single && digits <= 19 && k > 0 && k < len(powersOfFive) {
		return withSign(s, divideByPowerOfTen(mantissa, k)), table.Exact, true
	}

	if fortran := hasExponent && s[i]|0x20 == 'd'; fortran || markAt >= 0 && mark != '.' {
		s = append(make([]byte, 0, 32), s...)
		if fortran {
			s[i] = 'e'
		}
		if markAt >= 0 {
			s[markAt] = '.'
		}
	}
	bitSize := 64
	if p.single {
		bitSize = 32
	}
	v, err := strconv.ParseFloat(string(s), bitSize)
	if err != nil {
		return v, table.Overflow, true
	}
	if p.exactIntegers && markAt < 0 && !hasExponent {
		n, err := strconv.ParseUint(string(s[start:]), 10, 64)
		if size := math.Abs(v); err == nil && (size >= 0x1p64 || uint64(size) != n) {
			return v, table.Rounded, true
		}
	}
	return v, table.Exact, true
}

func skipSign(s []byte, i int) int {
	if i < len(s) && (s[i] == '-' || s[i] == '+') {
		return i + 1
	}
	return i
}

func withSign(s []byte, v float64) float64 {
	if s[0] == '-' {
		return -v
	}
	return v
}

// parseExponent reads what follows the digits, which may be nothing. A vast
// exponent comes out as a smaller one that is still far out of range.
func parseExponent(s []byte) (exponent int, ok bool) {
	if len(s) == 0 {
		return 0, true
	}
	digits := s[skipSign(s, 1):]
	for _, c := range digits {
		if c-'0' > 9 {
			return 0, false
		}
		exponent = min(exponent*10+int(c-'0'), 1e6)
	}
	if len(digits) > 0 && s[1] == '-' {
		exponent = -exponent
	}
	return exponent, len(digits) > 0 && (s[0]|0x20 == 'e' || s[0]|0x20 == 'd')
}

// RestoreExponent returns 3.14E-114 for 3.14-114, as Fortran writes an exponent of three
// digits, and the count of decimals. That is 0 if s is not of this form.
func RestoreExponent(s []byte) (spelled []byte, decimals int) {
	sign, point := len(s)-4, bytes.IndexByte(s, '.')
	if point < 0 || point >= sign || point > skipSign(s, 0)+1 || skipSign(s, sign) == sign || s[sign+1] == '0' {
		return nil, 0
	}
	return slices.Concat(s[:sign], []byte("E"), s[sign:]), sign - point - 1
}

// powersOfFive has those below 2⁶³.
var powersOfFive = func() (powers [28]uint64) {
	for k, p := 0, uint64(1); k < len(powers); k, p = k+1, 5*p {
		powers[k] = p
	}
	return powers
}()

// divideByPowerOfTen returns n/10ᵏ, correctly rounded. It spares strconv a second
// pass over the 17 to 19 digits that programs write by default.
func divideByPowerOfTen(n uint64, k int) float64 {
	nShift, dShift := bits.LeadingZeros64(n), bits.LeadingZeros64(powersOfFive[k])
	n <<= nShift
	// The quotient has 63 or 64 bits, and its last stands in for the remainder.
	quotient, remainder := bits.Div64(n>>1, n<<63, powersOfFive[k]<<dShift)
	const bias = 1023
	return float64(quotient|min(remainder, 1)) * math.Float64frombits(uint64(bias-63-nShift+dShift-k)<<52)
}

// ParseNonFinite reads NaN, Inf or Infinity, with any sign and letter case.
func ParseNonFinite(s []byte) (v float64, ok bool) {
	word := s[skipSign(s, 0):]
	switch {
	case bytes.EqualFold(word, []byte("nan")):
		return math.NaN(), true
	case !bytes.EqualFold(word, []byte("inf")) && !bytes.EqualFold(word, []byte("infinity")):
		return 0, false
	case s[0] == '-':
		return math.Inf(-1), true
	}
	return math.Inf(1), true
}

// AppendNumber appends the fewest digits that read back as v in float64. A
// value of a narrower type gets as many, since text does not record its type
// and most readers will take it for float64.
func AppendNumber(dst []byte, v float64) []byte {
	switch size := math.Abs(v); {
	case math.IsInf(v, 1):
		return append(dst, "Inf"...)
	case size == 0 || size >= 1e-4 && size < 1e15:
		return strconv.AppendFloat(dst, v, 'f', -1, 64)
	}
	return strconv.AppendFloat(dst, v, 'e', -1, 64)
}
