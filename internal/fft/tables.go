package fft

import (
	"math"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/elementary"
	"github.com/tilemat/tilemat/internal/hostmem"
)

// The kinds of table, for two sizes a and b.
const (
	roots         = iota // 1×b: exp(−2πi·k/a)
	rootMatrix           // a×a: exp(−2πi·rk/a) in row r
	twiddles             // a×b: exp(−2πi·rk/(ab))
	chirp                // 1×b: exp(πi·k²/a)
	chirpSpectrum        // made by bluestein
)

// table sets o to a table. The host computes it in float64, once for each device.
func (j *job) table(o *driver.Operand, kind, a, b int) {
	*o = j.Table(core.TableKey{kind, int(j.typ), a, b}, func() driver.Operand {
		rows, order := a, int64(a)
		switch kind {
		case roots:
			rows = 1
		case twiddles:
			order *= int64(b)
		case chirp:
			rows, order = 1, 2*int64(a)
		}
		return j.upload(j.typ, rows, b, func(r, k int64) complex128 {
			if kind == chirp {
				r = order - k%order
			} else if kind == roots {
				r = 1
			}
			return rootOfUnity(r*k%order, order)
		})
	})
}

// upload returns scratch whose element (i, j) is f(i, j).
func (j *job) upload(t driver.DType, rows, cols int, f func(i, j int64) complex128) driver.Operand {
	o := j.Scratch(t, rows, cols)
	if !j.OK() {
		return o
	}
	data, err := hostmem.Make[byte](rows * cols * t.Size())
	if j.Fail(err); err == nil {
		for n := range rows * cols {
			core.Encode(t, data[n*t.Size():], f(int64(n/cols), int64(n%cols)))
		}
		j.Write(o, data)
	}
	return o
}

// rootOfUnity returns exp(−2πi·k/n), for 0 ≤ k < n. Whole quarter turns are taken off in
// integers, so that the angle that is rounded is a small one.
func rootOfUnity(k, n int64) complex128 {
	quarters := (4*k + n/2) / n
	angle := math.Pi / 2 * float64(quarters*n-4*k) / float64(n)
	re, im := elementary.Cos(angle), elementary.Sin(angle)
	for range quarters {
		re, im = im, -re
	}
	return complex(re, im)
}
