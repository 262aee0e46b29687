package blas_test

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/blas"
	table "github.com/tilemat/tilemat/internal/blas"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

// Arguments are checked above the back ends, so one device serves for these tests.

func wantRefusal(t *testing.T, err, cause error, argument string) {
	t.Helper()
	if !errors.Is(err, cause) {
		t.Errorf("a bad %s gave the error %v, want %v", argument, err, cause)
		return
	}
	words := strings.FieldsFunc(err.Error(), func(r rune) bool { return strings.ContainsRune(" ,:()'", r) })
	if !slices.Contains(words, argument) {
		t.Errorf("the error %q does not name %s", err, argument)
	}
}

type fault struct {
	value any
	cause error
}

func faults(t *testing.T, dev *tilemat.Device, p table.Param, good any) []fault {
	t.Helper()
	m, isView := good.(*tilemat.Matrix[float32])
	switch {
	case p.Kind == table.Option:
		return []fault{{0, tilemat.ErrArgument}, {144, tilemat.ErrArgument}}
	case p.Kind == table.Count:
		return []fault{{-1, tilemat.ErrArgument}, {math.MaxInt, tilemat.ErrArgument}}
	case p.Kind == table.ModifiedRotation:
		return []fault{{blas.Rotation[float32]{Flag: 2}, tilemat.ErrArgument}}
	case p.Kind == table.Geometry:
		return []fault{{blas.Window{}, tilemat.ErrArgument}}
	case !isView:
		return nil
	}
	freed := m.Copy()
	freed.Free()
	list := []fault{{(*tilemat.Matrix[float32])(nil), tilemat.ErrArgument}, {freed, tilemat.ErrFreed}, {m.Batched(1), tilemat.ErrShape}}
	if p.Target {
		list = append(list, fault{m.Link(), tilemat.ErrReadOnly})
	}
	switch p.Kind {
	case table.Vector:
		list = append(list, fault{tilemat.Zeros[float32](dev, 2, 2), tilemat.ErrShape})
	case table.PackedArray:
		list = append(list, fault{tilemat.Zeros[float32](dev, m.Rows()*m.Cols()-1, 1), tilemat.ErrShape})
	case table.BandArray:
		list = append(list, fault{m.RowRange(1, m.Rows()), tilemat.ErrShape}, fault{m.ColRange(1, m.Cols()), tilemat.ErrShape})
	default:
		list = append(list, fault{tilemat.Zeros[float32](dev, m.Rows()+1, m.Cols()+2), tilemat.ErrShape})
	}
	return list
}

func TestEachBadArgumentIsRefused(t *testing.T) {
	dev, all := devicetest.Device(t, "cpu"), functions[float32]()
	for _, r := range table.Routines {
		c := newTrial[float32](r, 0)
		if all[c.name] == nil || strings.HasSuffix(c.name, "Batched") {
			continue
		}
		for n := 1; slices.ContainsFunc(c.arguments, func(a *argument[float32]) bool { return len(a.meaning.values) < 2 }); n++ {
			c = newTrial[float32](r, n)
		}
		t.Run(c.name, func(t *testing.T) {
			function := reflect.ValueOf(all[c.name])
			good := c.values(dev, function.Type())
			for i, p := range r.Params {
				for _, f := range faults(t, dev, p, good[i].Interface()) {
					values := slices.Clone(good)
					values[i] = reflect.ValueOf(f.value).Convert(good[i].Type())
					result := function.Call(values)[0].Interface()
					err, _ := result.(error)
					if m, ok := result.(interface{ Err() error }); ok {
						err = m.Err()
					}
					wantRefusal(t, err, f.cause, p.Name)
				}
			}
			for k, a := range c.arguments {
				c.checkMemory(t, k, make([]float64, len(a.memory)))
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	dev := devicetest.Device(t, "cpu")
	data, other := tilemat.Ones[float32](dev, 3, 4), tilemat.Ones[float32](dev, 1, 12)
	elsewhere := tilemat.Ones[float32](devicetest.Over(drivertest.Open(t, "cpu", drivertest.Options())), 1, 12)
	x, c, square := other.ColRange(0, 3), blas.General(blas.RowMajor, data, 2, 2, 0, 2), blas.General(blas.RowMajor, other, 2, 2, 0, 2)
	two, apart := []float32{2, 2}, []int{0, 4}
	window := func(change func(w *blas.Window)) error {
		w := blas.Window{Channels: 1, Height: 3, Width: 4, KernelHeight: 1, KernelWidth: 3}
		change(&w)
		return blas.Im2col(w, other, data.ColRange(0, 2))
	}
	for _, test := range []struct {
		err, cause error
		argument   string
	}{
		{blas.Vector(data, -1, 0, 1).Err(), tilemat.ErrArgument, "n"},
		{blas.Vector(data, 2, -1, 1).Err(), tilemat.ErrArgument, "offset"},
		{blas.Vector(data, 2, 0, 0).Err(), tilemat.ErrArgument, "inc"},
		{blas.Vector(data, 2, 0, math.MinInt).Err(), tilemat.ErrArgument, "inc"},
		{blas.Vector(data, 4, 0, -4).Err(), tilemat.ErrIndex, "data"},
		{blas.General(0, data, 2, 2, 0, 2).Err(), tilemat.ErrArgument, "layout"},
		{blas.General(blas.RowMajor, data, -2, 2, 0, 2).Err(), tilemat.ErrArgument, "rows"},
		{blas.General(blas.RowMajor, data, 2, -2, 0, 2).Err(), tilemat.ErrArgument, "cols"},
		{blas.General(blas.RowMajor, data, 2, 3, 0, 2).Err(), tilemat.ErrArgument, "ld"},
		{blas.General(blas.ColMajor, data, 3, 2, 0, 2).Err(), tilemat.ErrArgument, "ld"},
		{blas.General(blas.ColMajor, data, 3, 4, 1, 3).Err(), tilemat.ErrIndex, "data"},
		{blas.Op(114, data).Err(), tilemat.ErrArgument, "trans"},
		{blas.Axpy(1, x, data.Row(0)), tilemat.ErrShape, "y"},
		{blas.Copy(other, elsewhere), tilemat.ErrDeviceMismatch, "y"},
		{blas.Gemv(1, data, x, 0, data.Col(0)), tilemat.ErrShape, "x"},
		{blas.Trsv(blas.Upper, blas.NoTrans, blas.Unit, data, x), tilemat.ErrShape, "a"},
		{blas.GemmStridedBatched(-1, 1, square, 0, square, 0, 0, c, 4), tilemat.ErrArgument, "count"},
		{blas.GemmStridedBatched(2, 1, square, -1, square, 0, 0, c, 4), tilemat.ErrIndex, "aStride"},
		{blas.GemmStridedBatched(3, 1, square, 0, square, math.MinInt, 0, c, 4), tilemat.ErrIndex, "bStride"},
		{blas.GemmStridedBatched(2, 1, square, 0, square, 0, 0, c, 9), tilemat.ErrIndex, "cStride"},
		{blas.GemmStridedBatched(2, 1, square, 0, square, 0, 0, c, 3), tilemat.ErrArgument, "cStride"},
		{blas.GemmBatched(two, square, apart, square, apart, two[:1], c, apart), tilemat.ErrShape, "betas"},
		{blas.GemmBatched(two, square, apart, square, []int{0, 9}, two, c, apart), tilemat.ErrIndex, "bOffsets"},
		{blas.AxpyBatched(two, x, apart[:1], data.Col(0), apart), tilemat.ErrShape, "xOffsets"},
		{blas.AxpyBatched(two, x, apart, data.Col(0), []int{1, 1}), tilemat.ErrArgument, "yOffsets"},
		{window(func(w *blas.Window) { w.Mode = 1 }), tilemat.ErrArgument, "mode"},
		{window(func(w *blas.Window) { w.PadWidth = -1 }), tilemat.ErrArgument, "pad"},
		{window(func(w *blas.Window) { w.DilationWidth = 2 }), tilemat.ErrArgument, "kernel"},
		{window(func(w *blas.Window) { w.PadHeight = 1 << 29 }), tilemat.ErrTooLarge, "window"},
		{window(func(*blas.Window) {}), tilemat.ErrShape, "col"},
	} {
		wantRefusal(t, test.err, test.cause, test.argument)
	}
	devicetest.Expect(t, data, 0, slices.Repeat([]complex128{1}, 12)...)
}
