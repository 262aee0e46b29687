package kernel

import "github.com/tilemat/tilemat/internal/driver"

// This file holds what planners ask about an operand's layout in memory.

// WideRows reports whether each row of o divides into aligned runs of four.
func WideRows(o *driver.Operand) bool {
	if o.Storage != nil || o.ColStride != 1 || o.Rows > 1 && o.RowStride%4 != 0 {
		return false
	}
	return (o.Offset|o.Cols|o.BatchStride)%4 == 0
}

// Flat reports whether one stride walks o in row-major order.
func Flat(o *driver.Operand) bool {
	return o.Storage == nil && (o.Rows == 1 || o.Cols == 1 || o.RowStride == o.Cols*o.ColStride)
}

// Flattened returns a Flat operand as a single row.
func Flattened(o driver.Operand) driver.Operand {
	if o.Cols == 1 {
		o.ColStride = o.RowStride
	}
	o.Rows, o.Cols, o.RowStride = 1, o.Rows*o.Cols, 0
	return o
}

// ColumnMajor reports whether neighbours in o's memory lie down its columns.
func ColumnMajor(o *driver.Operand) bool {
	return o.Rows > 1 && o.RowStride != 0 && (o.Cols == 1 || Abs(o.RowStride) < Abs(o.ColStride))
}
