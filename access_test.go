package tilemat_test

import (
	"math"
	"math/cmplx"
	"slices"
	"strings"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

// recast carries m's values to another type on the host, so that no kernel has a say.
func recast[T, U tilemat.Element](m *tilemat.Matrix[U]) *tilemat.Matrix[T] {
	data, err := m.Data(ctx)
	if err != nil {
		return tilemat.Convert[T](m) // which carries the error on
	}
	return shapedLike(m.Device(), m, narrowed[T](devicetest.Widen(data)))
}

// shapedLike returns data with the shape of m, and as a batch if m is one.
func shapedLike[T, U tilemat.Element](p tilemat.Place, m *tilemat.Matrix[U], data []T) *tilemat.Matrix[T] {
	if m.IsBatch() {
		return tilemat.FromSlice(p, m.Count(), m.Rows()*m.Cols(), data).RowsAsMembers(m.Shape())
	}
	return tilemat.FromSlice(p, m.Rows(), m.Cols(), data)
}

// accesses lists the constructors, reads, moves, conversions and comparisons of
// whole matrices. Where one fails with an error, its row gives nil.
func accesses[T tilemat.Element](host *tilemat.Device) []operation[T] {
	type M = tilemat.Matrix[T]
	type C = complex128
	dtype, number := devicetest.Type[T](), devicetest.Narrow[T]
	var table []operation[T]
	add := func(name string, run func(a, b *M) *M, want func(a, b model) model) *operation[T] {
		table = append(table, operation[T]{name: name, types: allTypes, exact: true,
			run: func(a, b, _ *M) *M { return run(a, b) }, want: func(a, b, _ model) model { return want(a, b) }})
		return &table[len(table)-1]
	}
	each := func(name string, run func(a *M) *M, f func(C) C) *operation[T] {
		return add(name, func(a, _ *M) *M { return run(a) }, func(a, _ model) model { return a.each(f) })
	}
	same, always := func(x C) C { return x }, func(v C) func(C) C { return func(C) C { return v } }

	each("Zeros", func(a *M) *M { return tilemat.Zeros[T](a.Device(), a.Rows(), a.Cols()) }, always(0))
	each("Ones", func(a *M) *M { return tilemat.Ones[T](a.Device(), a.Rows(), a.Cols()) }, always(1))
	each("Full", func(a *M) *M { return tilemat.Full(a.Device(), a.Rows(), a.Cols(), number(-5)) }, always(-5))
	each("Like", func(a *M) *M { return a.Like(a.Shape()) }, always(0))

	read := func(name string, get func(a *M) ([]T, error)) {
		each(name, func(a *M) *M {
			data, err := get(a)
			if err != nil {
				return nil
			}
			return shapedLike(host, a, data)
		}, same)
	}
	// one reads a few elements by themselves, and the others at once.
	one := func(name string, get func(a *M, i, j int) (T, error)) {
		read(name, func(a *M) ([]T, error) {
			data, err := a.Data(ctx)
			for k := 0; k < len(data) && err == nil; k += 1 + len(data)/4 {
				data[k], err = get(a, k/a.Cols(), k%a.Cols())
			}
			return data, err
		})
	}
	read("Data", func(a *M) ([]T, error) { return a.Data(ctx) })
	read("ReadInto", func(a *M) ([]T, error) {
		data := make([]T, a.Count()*a.Rows()*a.Cols())
		return data, a.ReadInto(ctx, data)
	})
	read("ToRows", func(a *M) ([]T, error) {
		rows, err := a.ToRows(ctx)
		return slices.Concat(rows...), err
	})
	read("Values", func(a *M) ([]T, error) {
		values, err := a.Values(ctx)
		if err != nil {
			return nil, err
		}
		return slices.Collect(values), nil
	})
	one("At", func(a *M, i, j int) (T, error) { return a.At(ctx, i, j) })
	one("Item", func(a *M, i, j int) (T, error) { return a.Block(i, j, 1, 1).Item(ctx) })
	add("FromRows", func(a, _ *M) *M {
		rows, _ := a.ToRows(ctx)
		return tilemat.FromRows(a.Device(), rows).Reshape(a.Shape())
	}, func(a, _ model) model { return a })

	each("To", func(a *M) *M { return a.To(host).To(a.Device()) }, same)
	add("CopyFrom", func(a, b *M) *M {
		between := a.T().Like(a.Cols(), a.Rows()).To(host).T()
		if a = writable(a); between.CopyFrom(ctx, b) != nil || a.CopyFrom(ctx, between) != nil || a.Wait(ctx) != nil {
			return nil
		}
		return a
	}, func(_, b model) model { return b })
	add("MatMulOn", func(a, b *M) *M {
		product, _ := a.MatMulOn(ctx, a.Device(), b.T())
		return product
	}, func(a, b model) model { return a.times(b.transposed()) }).exact = false

	// A row of 0 and 1 stands for the answers to several questions.
	answers := func(name string, ask func(a, b *M, is func(bool, error)), want func(a, b model) []bool) {
		add(name, func(a, b *M) *M {
			var got []C
			ask(a, b, func(yes bool, err error) { got = append(got, truth(yes)+2*truth(err != nil)) })
			return row(host, narrowed[T](got)...)
		}, func(a, b model) model {
			yes := want(a, b)
			return tabulate(1, len(yes), func(_, k int) C { return truth(yes[k]) })
		})
	}
	known := devicetest.Widen([]T{number(0.375 - 0.125i), number(-0.875 + 0.625i), number(77)})
	answers("Contains", func(a, _ *M, is func(bool, error)) {
		for _, v := range known {
			is(a.Contains(ctx, number(v)))
		}
	}, func(a, _ model) []bool {
		return []bool{slices.Contains(a.data, known[0]), slices.Contains(a.data, known[1]), false}
	})
	answers("ArrayEqual", func(a, b *M, is func(bool, error)) {
		is(a.ArrayEqual(ctx, a.Copy()))
		is(a.ArrayEqual(ctx, b))
	}, func(a, b model) []bool { return []bool{true, slices.Equal(a.data, b.data)} })
	tolerances := [][2]float64{{0, 0.01}, {0, 8.1}, {15.1, 0}, {0.51, 1.01}}
	answers("AllClose", func(a, b *M, is func(bool, error)) {
		for _, t := range tolerances {
			is(a.AllClose(ctx, b, t[0], t[1]))
		}
	}, func(a, b model) (near []bool) {
		for _, t := range tolerances {
			all := true
			for k, y := range b.data {
				all = all && cmplx.Abs(a.data[k]-y) <= t[1]+t[0]*cmplx.Abs(y)
			}
			near = append(near, all)
		}
		return near
	})
	answers("Text", func(a, _ *M, is func(bool, error)) {
		text, err := a.Text(ctx, tilemat.EdgeItems(1))
		if a.Rows()*a.Cols() == 0 {
			is(strings.HasPrefix(text, "[] ("), err)
			return
		}
		// TestText pins the format, on the host.
		data, _ := a.Data(ctx)
		want, _ := tilemat.FromSlice(host, a.Rows(), a.Cols(), data).Text(ctx, tilemat.EdgeItems(1))
		is(text == want, err)
	}, func(_, _ model) []bool { return []bool{true} })

	each("Convert/complex64", func(a *M) *M { return recast[T](tilemat.Convert[complex64](a)) }, same)
	each("Convert/complex128", func(a *M) *M { return recast[T](tilemat.Convert[complex128](a)) }, same)
	if !dtype.IsComplex() {
		each("Convert/float32", func(a *M) *M { return recast[T](tilemat.Convert[float32](a)) }, same)
		each("Convert/float64", func(a *M) *M { return recast[T](tilemat.Convert[float64](a)) }, same)
		each("Convert/float16", func(a *M) *M { return recast[T](tilemat.Convert[tilemat.Float16](a)) }, same)
		each("Convert/int32", func(a *M) *M { return recast[T](tilemat.Convert[int32](a)) },
			func(x C) C { return complex(math.Trunc(real(x)), 0) }).domain = func(x C) C { return 4 * x }
	}
	return append(table, partsOf[T](dtype)...)
}

// partsOf lists Real, Imag and Complex, whose second type depends on T.
func partsOf[T tilemat.Element](dtype driver.DType) []operation[T] {
	switch dtype {
	case driver.Complex64:
		return parts[T, float32](true)
	case driver.Complex128:
		return parts[T, float64](true)
	}
	return parts[T, T](false)
}

func parts[T, R tilemat.Element](isComplex bool) []operation[T] {
	type M = tilemat.Matrix[T]
	part := func(name string, run func(*M) *tilemat.Matrix[R], f func(complex128) float64) operation[T] {
		return operation[T]{name: name, types: allTypes, exact: true,
			run:  func(a, _, _ *M) *M { return recast[T](run(a)) },
			want: func(a, _, _ model) model { return a.each(func(z complex128) complex128 { return complex(f(z), 0) }) }}
	}
	table := []operation[T]{
		part("Real", tilemat.Real[R, T], func(z complex128) float64 { return real(z) }),
		part("Imag", tilemat.Imag[R, T], func(z complex128) float64 { return imag(z) }),
	}
	if !isComplex {
		return table
	}
	return append(table, operation[T]{name: "Complex", types: allTypes, exact: true,
		run: func(a, b, _ *M) *M { return tilemat.Complex[T](tilemat.Imag[R](a), tilemat.Real[R](b.T()).T()) },
		want: func(a, b, _ model) model {
			return tabulate(a.rows, a.cols, func(i, j int) complex128 { return complex(imag(a.at(i, j)), real(b.at(i, j))) })
		}})
}
