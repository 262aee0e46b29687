package driver

import (
	"errors"
	"strconv"
	"strings"
)

// The failures that a back end reports. Package tilemat exports them.
var (
	ErrUnavailable = errors.New("device unavailable")
	ErrUnsupported = errors.New("unsupported")
	ErrTooLarge    = errors.New("too large")
	ErrOutOfMemory = errors.New("out of memory")
	ErrDeviceLost  = errors.New("device lost")
	ErrClosed      = errors.New("device closed")
	ErrCompile     = errors.New("kernel failed to compile")
	ErrValidation  = errors.New("the device refused a command")
)

type causeError struct {
	cause error
	text  string
}

func (e *causeError) Error() string { return e.text }
func (e *causeError) Unwrap() error { return e.cause }

// Errorf returns an error that matches cause under errors.Is and whose whole
// text is Sprintf(format, args...).
func Errorf(cause error, format string, args ...any) error {
	return &causeError{cause, Sprintf(format, args...)}
}

// Sprintf stands in for package fmt, which would add 150 KB to the wasm
// download. Each of %v, %d, %s and %g prints the next argument in its plain
// form, %q quotes it, and %% is a per cent sign.
func Sprintf(format string, args ...any) string {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(format, "%")
		b.WriteString(before)
		if !found || after == "" {
			return b.String()
		}
		format = after[1:]
		switch {
		case after[0] == '%' || len(args) == 0:
			b.WriteByte('%')
			continue
		case after[0] == 'q':
			b.WriteString(strconv.Quote(plain(args[0])))
		default:
			b.WriteString(plain(args[0]))
		}
		args = args[1:]
	}
}

func plain(arg any) string {
	switch v := arg.(type) {
	case string:
		return v
	case int:
		return strconv.Itoa(v)
	case int32:
		return strconv.Itoa(int(v))
	case int64:
		return strconv.FormatInt(v, 10)
	case uint32:
		return strconv.FormatUint(uint64(v), 10)
	case uint64:
		return strconv.FormatUint(v, 10)
	case bool:
		return strconv.FormatBool(v)
	case float64:
		return strconv.FormatFloat(v, 'g', -1, 64)
	case complex128:
		return strconv.FormatComplex(v, 'g', -1, 128)
	case error:
		return v.Error()
	case interface{ String() string }:
		return v.String()
	}
	return "?"
}
