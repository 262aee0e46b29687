package cpu

import (
	"unsafe"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/hostmem"
)

type sparseElement interface {
	float32 | float64 | complex64 | complex128
}

func (d *Device) sparseProduct(op *driver.SparseProduct) {
	// A task takes so many blocks that its streams from memory get up to speed.
	const blocksPerTask, workPerEntry = 16, 4
	multiply := [...]func(dst, src, values []byte, starts, columns []int32, cols int){
		driver.Float32: multiplyRows[float32], driver.Float64: multiplyRows[float64],
		driver.Complex64: multiplyRows[complex64], driver.Complex128: multiplyRows[complex128],
	}[op.Dst.Type]
	p, cols, size := &op.Pattern, op.Dst.Cols, op.Dst.Type.Size()
	if op.Dst.Rows == 0 || cols == 0 {
		return
	}
	tables, values, rowBytes := Slice[int32](p.Tables.Buf), bytesOf(op.Values.Buf)[op.Values.Offset*size:], cols*size
	hostmem.Require(int64(p.Pieces) * int64(rowBytes))
	pieces := allocate(p.Pieces * rowBytes)
	workers := d.workers(workPerEntry * float64(p.BlocksAt) * float64(cols))

	for member := range op.Dst.Members() {
		dst := bytesOf(op.Dst.Buf)[rowStart(&op.Dst, member, 0)*size:]
		var src []byte
		if op.Src.Rows > 0 {
			src = bytesOf(op.Src.Buf)[rowStart(&op.Src, member, 0)*size:]
		}
		parallelFor(workers, ceilDiv(p.Blocks, blocksPerTask), func(_ *arena, task int) {
			for b := task * blocksPerTask; b < min(p.Blocks, (task+1)*blocksPerTask); b++ {
				block := tables[p.BlocksAt+3*b:]
				if row, piece := int(block[0]), int(block[2]); piece < 0 {
					multiply(dst[row*rowBytes:], src, values, tables[p.StartsAt:][row:block[3]+1], tables, cols)
				} else {
					multiply(pieces[piece*rowBytes:], src, values, []int32{block[1], block[4]}, tables, cols)
				}
			}
		})
		for i := range p.LongRows {
			long := tables[p.LongRowsAt+2*i:]
			byPrecision(op.Dst.Type.Real(), addPieces[float32], addPieces[float64])(
				dst[int(long[0])*rowBytes:][:rowBytes], pieces[int(long[1])*rowBytes:int(long[3])*rowBytes])
		}
	}
}

// multiplyRows computes a row of the product for each pair of neighbours in starts.
func multiplyRows[T sparseElement](dstBytes, srcBytes, valueBytes []byte, starts, columns []int32, cols int) {
	dst, src, values := cast[T](dstBytes)[:(len(starts)-1)*cols], cast[T](srcBytes), cast[T](valueBytes)
	if cols == 1 {
		multiplyVector(dst, unsafe.SliceData(src), unsafe.SliceData(values), starts, unsafe.SliceData(columns))
		return
	}
	prefetchScattered(srcBytes, cols*int(unsafe.Sizeof(dst[0])), columns[starts[0]:starts[len(starts)-1]])
	multiplyColumns(dst, unsafe.SliceData(src), unsafe.SliceData(values), starts, unsafe.SliceData(columns), cols)
}

// prefetchScattered brings the named rows of src into the cache, if they seem to lie far apart.
// The processor overlaps many such loads here, and few in the short loops of a product.
// The result only keeps the loads from being dropped.
//
//go:noinline
func prefetchScattered(src []byte, rowBytes int, rows []int32) (seen byte) {
	const farBytes, cacheLine, mostBytes = 2 << 20, 64, 256
	if len(rows) == 0 {
		return 0
	}
	a, b, c := rows[0], rows[len(rows)/2], rows[len(rows)-1]
	if int(max(a, b, c)-min(a, b, c))*rowBytes < farBytes {
		return 0
	}
	for _, row := range rows {
		for at := 0; at < min(rowBytes, mostBytes); at += cacheLine {
			seen |= src[int(row)*rowBytes+at]
		}
	}
	return seen
}

// unchecked returns the address of element i of an array. A pattern's indices were checked when it
// was made, and to check them again would take a large part of the product's time.
func unchecked[T any](first *T, i int) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(first), i*int(unsafe.Sizeof(*first))))
}

// multiplyVector is a function of its own so that all that its loop needs stays in registers.
//
//go:noinline
func multiplyVector[T sparseElement](dst []T, src, values *T, starts []int32, columns *int32) {
	k, ends := int(starts[0]), starts[1:][:len(dst)]
	for i, end := range ends {
		var sum T
		for ; k < int(end); k++ {
			sum += *unchecked(values, k) * *unchecked(src, int(*unchecked(columns, k)))
		}
		dst[i] = sum
	}
}

// multiplyColumns sums eight columns at a time in registers, and the rest in pairs.
//
//go:noinline
func multiplyColumns[T sparseElement](dst []T, src, values *T, starts []int32, columns *int32, cols int) {
	for i := range len(starts) - 1 {
		first, end, j := int(starts[i]), int(starts[i+1]), 0
		for ; j+8 <= cols; j += 8 {
			var s0, s1, s2, s3, s4, s5, s6, s7 T
			for k := first; k < end; k++ {
				v, x := *unchecked(values, k), (*[8]T)(unsafe.Pointer(unchecked(src, int(*unchecked(columns, k))*cols+j)))
				s0, s1, s2, s3 = s0+v*x[0], s1+v*x[1], s2+v*x[2], s3+v*x[3]
				s4, s5, s6, s7 = s4+v*x[4], s5+v*x[5], s6+v*x[6], s7+v*x[7]
			}
			y := dst[i*cols+j:][:8]
			y[0], y[1], y[2], y[3], y[4], y[5], y[6], y[7] = s0, s1, s2, s3, s4, s5, s6, s7
		}
		for ; j < cols; j += 2 {
			var s0, s1 T
			left := min(j, cols-2) // An odd last column is paired with the one before it.
			for k := first; k < end; k++ {
				v, x := *unchecked(values, k), (*[2]T)(unsafe.Pointer(unchecked(src, int(*unchecked(columns, k))*cols+left)))
				s0, s1 = s0+v*x[0], s1+v*x[1]
			}
			dst[i*cols+left], dst[i*cols+left+1] = s0, s1
		}
	}
}

// addPieces stores the sum of rows that lie one after another.
func addPieces[T float32 | float64](dstBytes, pieceBytes []byte) {
	dst, pieces := cast[T](dstBytes), cast[T](pieceBytes)
	for j := range dst {
		sum := 0.0
		for at := j; at < len(pieces); at += len(dst) {
			sum += float64(pieces[at])
		}
		dst[j] = T(sum)
	}
}
