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
	j.Table(o, core.TableKey{kind, int(j.typ), a, b}, func() {
		rows, order := a, int64(a)
		switch kind {
		case roots:
			rows = 1
		case twiddles:
			order *= int64(b)
		case chirp:
			rows, order = 1, 2*order
		}
		j.upload(o, rows, b, func(r, k int64) complex128 {
			switch kind {
			case roots:
				r = 1
			case chirp:
				r = order - k%order
			}
			return rootOfUnity(r*k%order, order)
		})
	})
}

// upload sets o to new scratch whose element (r, k) is f(r, k).
func (j *job) upload(o *driver.Operand, rows, cols int, f func(r, k int64) complex128) {
	if *o = j.Scratch(j.typ, rows, cols); !j.OK() {
		return
	}
	size := j.typ.Size()
	data, err := hostmem.Make[byte](rows * cols * size)
	for n := range len(data) / size {
		core.Encode(j.typ, data[n*size:], f(int64(n/cols), int64(n%cols)))
	}
	j.Fail(err)
	j.Write(*o, data)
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
