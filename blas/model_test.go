package blas_test

import (
	"math"
	"math/cmplx"
	"slices"
	"strings"

	"github.com/tilemat/tilemat/blas"
)

// This file is the reference: naive loops on plain matrices of complex128.

type dense struct {
	rows, cols int
	values     []complex128
}

func tabulate(rows, cols int, f func(i, j int) complex128) dense {
	d := dense{rows, cols, make([]complex128, rows*cols)}
	for at := range d.values {
		d.values[at] = f(at/cols, at%cols)
	}
	return d
}

func (d dense) at(i, j int) complex128 { return d.values[i*d.cols+j] }

func (d dense) op(trans blas.Transpose) dense {
	switch trans {
	case blas.Trans:
		return tabulate(d.cols, d.rows, func(i, j int) complex128 { return d.at(j, i) })
	case blas.ConjTrans:
		return tabulate(d.cols, d.rows, func(i, j int) complex128 { return cmplx.Conj(d.at(j, i)) })
	default:
		return d
	}
}

func (d dense) times(e dense) dense {
	return tabulate(d.rows, e.cols, func(i, j int) (sum complex128) {
		for k := range d.cols {
			sum += d.at(i, k) * e.at(k, j)
		}
		return sum
	})
}

// solve returns d⁻¹·b for a triangular d.
func (d dense) solve(b dense, upper bool) dense {
	x := tabulate(b.rows, b.cols, func(int, int) complex128 { return 0 })
	for step := range x.values {
		i, j := step/x.cols, step%x.cols
		if upper {
			i = x.rows - 1 - i
		}
		rest := b.at(i, j)
		for k := range d.cols {
			rest -= d.at(i, k) * x.at(k, j)
		}
		x.values[i*x.cols+j] = rest / d.at(i, i)
	}
	return x
}

// combine returns α·d + β·e, in which a zero scalar hides its matrix.
func combine(alpha complex128, d dense, beta complex128, e dense) dense {
	return tabulate(d.rows, d.cols, func(i, j int) (sum complex128) {
		if alpha != 0 {
			sum += alpha * d.at(i, j)
		}
		if beta != 0 {
			sum += beta * e.at(i, j)
		}
		return sum
	})
}

// settings holds a call's arguments other than its matrices.
type settings struct {
	layout      blas.Layout
	trans       blas.Transpose
	uplo        blas.Uplo
	diag        blas.Diag
	side        blas.Side
	kl, ku, k   int
	count       int
	alpha, beta complex128
	flag        blas.RotationFlag
	h           [4]complex128
	window      blas.Window
}

func among(name, names string) bool { return slices.Contains(strings.Fields(names), name) }

// model returns what the routine makes of its targets, or its result, given its
// matrices in the order of its parameters. It returns nil if nothing changes.
func model(name string, s settings, m []dense) []dense {
	switch {
	case strings.HasSuffix(name, "mv") || among(name, "Gemm Symm Hemm Trmm Trsm Trsv Tbsv Tpsv"):
		return modelProduct(name, s, m)
	case among(name, "Syr Spr Her Hpr Syrk Herk Syr2 Spr2 Her2 Hpr2 Syr2k Her2k"):
		return modelUpdate(name, s, m)
	case among(name, "Nrm2 Asum Sum Amax Amin Max Min"):
		return []dense{{1, 1, []complex128{complex(modelMeasure(name, m[0].values), 0)}}}
	case among(name, "Im2col Col2im Convgemm"):
		return []dense{modelWindow(name, s, m)}
	}
	switch name {
	case "Swap":
		return []dense{m[1], m[0]}
	case "Copy":
		return m[:1]
	case "Scal", "Csscal", "Zdscal", "Omatcopy":
		return []dense{combine(s.alpha, m[0], 0, m[0])}
	case "Axpy":
		return []dense{combine(s.alpha, m[0], 1, m[1])}
	case "Had":
		product := tabulate(m[0].rows, 1, func(i, _ int) complex128 { return m[0].values[i] * m[1].values[i] })
		return []dense{combine(s.alpha, product, s.beta, m[2])}
	case "Dot", "Dotu", "Dsdot":
		return []dense{m[0].op(blas.Trans).times(m[1])}
	case "Dotc":
		return []dense{m[0].op(blas.ConjTrans).times(m[1])}
	case "Sdsdot":
		return []dense{combine(1, m[0].op(blas.Trans).times(m[1]), s.alpha, dense{1, 1, []complex128{1}})}
	case "Rot":
		return []dense{combine(s.h[0], m[0], s.h[1], m[1]), combine(-cmplx.Conj(s.h[1]), m[0], s.h[0], m[1])}
	case "Rotm":
		h := [][4]complex128{{1, 0, 0, 1}, s.h, {1, s.h[1], s.h[2], 1}, {s.h[0], -1, 1, s.h[3]}}[s.flag+2]
		return []dense{combine(h[0], m[0], h[2], m[1]), combine(h[1], m[0], h[3], m[1])}
	case "Ger", "Geru":
		return []dense{combine(s.alpha, m[0].times(m[1].op(blas.Trans)), 1, m[2])}
	case "Gerc":
		return []dense{combine(s.alpha, m[0].times(m[1].op(blas.ConjTrans)), 1, m[2])}
	}
	panic("no model of " + name)
}

func modelProduct(name string, s settings, m []dense) []dense {
	a, b, target := m[0].op(s.trans), m[1], m[len(m)-1]
	upper := (s.uplo == blas.Upper) == (s.trans == blas.NoTrans)
	var product dense
	switch solves := among(name, "Trsm Trsv Tbsv Tpsv"); {
	case strings.HasSuffix(name, "mv") && b.rows == 0:
		return nil
	case solves && s.side == blas.Right:
		product = a.op(blas.Trans).solve(b.op(blas.Trans), !upper).op(blas.Trans)
	case solves:
		product = a.solve(b, upper)
	case s.side == blas.Right:
		product = b.times(a)
	default:
		product = a.times(b)
	}
	if name[0] == 'T' {
		s.beta = 0
	}
	return []dense{combine(s.alpha, product, s.beta, target)}
}

func modelUpdate(name string, s settings, m []dense) []dense {
	a, b, target := m[0], m[len(m)-2], m[len(m)-1]
	if s.beta == 1 && (s.alpha == 0 || a.cols == 0) {
		return nil
	}
	mirror, mirrorAlpha := blas.Trans, s.alpha
	if name[0] == 'H' {
		mirror, mirrorAlpha = blas.ConjTrans, cmplx.Conj(s.alpha)
	}
	sum := combine(s.alpha, a.times(b.op(mirror)), s.beta, target)
	if len(m) == 3 {
		sum = combine(mirrorAlpha, b.times(a.op(mirror)), 1, sum)
	}
	return []dense{sum}
}

func modelMeasure(name string, x []complex128) (result float64) {
	best, index := math.Inf(-1), -1
	for i, v := range x {
		size := math.Abs(real(v)) + math.Abs(imag(v))
		switch name {
		case "Nrm2":
			result = math.Hypot(result, cmplx.Abs(v))
		case "Asum":
			result += size
		case "Sum":
			result += real(v) + imag(v)
		}
		if key := map[string]float64{"Amax": size, "Amin": -size, "Max": real(v), "Min": -real(v)}[name]; key > best {
			best, index = key, i
		}
	}
	if among(name, "Amax Amin Max Min") {
		return float64(index)
	}
	return result
}

// eachTap visits every meeting of a kernel's tap with a pixel inside the image.
func eachTap(w blas.Window, visit func(channel, pixel, row, position int)) {
	taps, position := w.KernelHeight*w.KernelWidth, 0
	down, across := max(w.DilationHeight, 1), max(w.DilationWidth, 1)
	for top := -w.PadHeight; top+down*(w.KernelHeight-1) < w.Height+w.PadHeight; top += max(w.StrideHeight, 1) {
		for left := -w.PadWidth; left+across*(w.KernelWidth-1) < w.Width+w.PadWidth; left += max(w.StrideWidth, 1) {
			for row := range w.Channels * taps {
				tap := row % taps
				if w.Mode == blas.Convolution {
					tap = taps - 1 - tap
				}
				y, x := top+tap/w.KernelWidth*down, left+tap%w.KernelWidth*across
				if y >= 0 && y < w.Height && x >= 0 && x < w.Width {
					visit(row/taps, y*w.Width+x, row, position)
				}
			}
			position++
		}
	}
}

func modelWindow(name string, s settings, m []dense) dense {
	target := m[len(m)-1]
	out := combine(0, target, 0, target)
	if name == "Col2im" {
		out = combine(1, target, 0, target)
	}
	eachTap(s.window, func(channel, pixel, row, position int) {
		switch name {
		case "Im2col":
			out.values[row*out.cols+position] = m[0].at(channel, pixel)
		case "Col2im":
			out.values[channel*out.cols+pixel] += m[0].at(row, position)
		default:
			for i := range out.rows {
				image, kernel := i/m[1].rows, i%m[1].rows
				out.values[i*out.cols+position] += m[1].at(kernel, row) * m[0].at(image*s.window.Channels+channel, pixel)
			}
		}
	})
	return out
}
