package tilemat

import (
	"context"
	"iter"
	"slices"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/hostmem"
)

// Data waits for m and returns its elements in row-major order: of a batch, one member
// after another.
func (m *Matrix[T]) Data(ctx context.Context) ([]T, error) {
	var data []T
	err := m.core().ReadWith(ctx, core.TypeOf[T](), func(n int) (_ []byte, err error) {
		data, err = hostmem.Make[T](n)
		return core.Bytes(data), err
	})
	if err != nil {
		return nil, err
	}
	return data, nil
}

// ReadInto is Data into dst, whose length must be the count of elements.
// After an error, dst may hold anything.
func (m *Matrix[T]) ReadInto(ctx context.Context, dst []T) error {
	return m.core().ReadInto(ctx, core.TypeOf[T](), core.Bytes(dst))
}

// ToRows waits for m and returns its rows: of a batch, those of one member after another.
func (m *Matrix[T]) ToRows(ctx context.Context) ([][]T, error) {
	data, err := m.Data(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := hostmem.Make[[]T](m.Count() * m.Rows())
	if err != nil {
		return nil, err
	}
	cols := m.Cols()
	for i := range rows {
		rows[i], data = data[:cols:cols], data[cols:]
	}
	return rows, nil
}

// Values waits for m and returns an iterator over its elements in row-major order.
func (m *Matrix[T]) Values(ctx context.Context) (iter.Seq[T], error) {
	data, err := m.Data(ctx)
	return slices.Values(data), err
}

// At waits for element (i, j) and returns it. Each call is a round trip to the
// device: to read many, use Data.
func (m *Matrix[T]) At(ctx context.Context, i, j int) (T, error) {
	return narrow[T](m.core().At(ctx, i, j))
}

// Item waits for the one element of a 1×1 matrix, such as a sum, and returns it.
func (m *Matrix[T]) Item(ctx context.Context) (T, error) { return narrow[T](m.core().Item(ctx)) }

func narrow[T Element](v complex128, err error) (T, error) { return core.Narrow[T](v), err }

// Wait returns when the work queued on m is done, with any error that a read would give.
func (m *Matrix[T]) Wait(ctx context.Context) error { return m.core().Wait(ctx) }

// To returns a copy of m on a device, or in a scope. It waits for m if that is
// on another device; CopyFrom does the same under a context.
func (m *Matrix[T]) To(p Place) *Matrix[T] {
	return typed[T](m.core().To(context.Background(), untyped(p)))
}

// TextOption is a choice made in printing.
type TextOption struct{ apply func(*core.TextOptions) }

// Precision sets the count of significant digits, which is 6 by default and 4 for Float16.
func Precision(digits int) TextOption {
	return TextOption{func(o *core.TextOptions) { o.Precision = digits }}
}

// EdgeItems sets how many members, rows and columns are kept at each end, which is 5 by default.
func EdgeItems(n int) TextOption { return TextOption{func(o *core.TextOptions) { o.EdgeItems = n }} }

// Text waits for m and returns its values in aligned columns, with the middle
// of a large matrix left out.
func (m *Matrix[T]) Text(ctx context.Context, opts ...TextOption) (string, error) {
	return m.core().Text(ctx, settings(opts))
}
