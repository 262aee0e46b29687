package npy

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/tilemat/tilemat/internal/matfile/table"
)

// Read reads an .npy file of size bytes, or of unknown size if that is negative.
func Read(r io.Reader, size int64, o *table.Options) (*table.Table, error) {
	h, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	target := o.TypeOr(h.dtype.nearest)
	if err := h.checkSize(o, max(h.dtype.size, target.Size())); err != nil {
		return nil, err
	}
	data, err := readData(r, h, size)
	if err != nil {
		return nil, err
	}
	if h.dtype.bigEndian {
		for part := range slices.Chunk(data, h.dtype.partSize()) {
			slices.Reverse(part)
		}
	}

	t := &table.Table{Array: table.Array{Type: target, Rows: int(h.rows), Cols: int(h.cols), Data: data}}
	if h.isBatch {
		t.IsBatch, t.Count = true, int(h.count)
	}
	if !h.dtype.native || target != h.dtype.nearest {
		if err := convert(t, h, o); err != nil {
			return nil, err
		}
	}
	if h.fortran {
		if t.Array, err = toRowMajor(t.Array); err != nil {
			return nil, err
		}
	}
	// Reading to the end also makes a compressed stream check its sum.
	extra, err := io.CopyN(io.Discard, r, 1)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if extra > 0 {
		t.Notef("the file goes on after the array, as when several are saved to it; only the first was read")
	}
	return t, nil
}

func readData(r io.Reader, h header, size int64) ([]byte, error) {
	declared := int64(h.count*h.rows*h.cols) * int64(h.dtype.size)
	short := func(present int64) error {
		return table.Errorf(table.ErrFormat, "the data is short: %d bytes declared for the shape %v, %d present", declared, h.shape, present)
	}
	// Where the size is unknown, memory is taken only as data arrives.
	blockSize := int64(1 << 20)
	if size >= 0 {
		if size-h.length < declared {
			return nil, short(size - h.length)
		}
		blockSize = declared
	}
	data, err := table.ReadUpTo(r, declared, blockSize)
	if err == nil && int64(len(data)) < declared {
		return nil, short(int64(len(data)))
	}
	return data, err
}

// convert replaces t's data, which is still in the file's dtype and order, by
// elements of t's type.
func convert(t *table.Table, h header, o *table.Options) error {
	d, data := h.dtype, t.Data
	decode := d.decoder(t.Type)
	if d.partSize() > 8 {
		var format string
		var err error
		if decode, format, err = longDoubleDecoder(data, d.partSize(), t.Type); err != nil {
			return err
		}
		t.Notef("took the long doubles for %s", format)
	}
	var err error
	if t.Array, err = t.Zeros(t.Type); err != nil {
		return err
	}
	for i := range t.Len() {
		element := data[i*d.size:]
		re, fit := decode(element)
		im, imFit := 0.0, table.Exact
		if d.kind == 'c' {
			im, imFit = decode(element[d.partSize():])
		}
		if fit = max(fit, imFit, t.Set(i, complex(re, im))); !o.Accepts(fit) {
			return o.Misfit(h.position(i), d.describe(element, complex(re, im)), t.Type, fit)
		}
	}
	return nil
}

// position names an element by its index in the file. Members count from 0,
// as in every message about a batch.
func (h header) position(index int) string {
	i := uint64(index)
	member, row, col := i/h.cols/h.rows, i/h.cols%h.rows, i%h.cols
	if h.fortran {
		member, row, col = i%h.count, i/h.count%h.rows, i/h.count/h.rows
	}
	place := fmt.Sprintf("row %d, column %d", row+1, col+1)
	if h.isBatch {
		return fmt.Sprintf("member %d, %s", member, place)
	}
	return place
}

// describe returns an element as the file has it, given its nearest value.
func (d dtype) describe(element []byte, nearest complex128) any {
	switch {
	case d.kind == 'i' || d.kind == 'u':
		magnitude, negative := d.integer(element)
		if negative {
			return fmt.Sprintf("-%d", magnitude)
		}
		return magnitude
	case d.partSize() > 8 && math.IsInf(real(nearest), 0):
		return "the long double"
	case d.partSize() > 8 && imag(nearest) == 0:
		return fmt.Sprint("the long double near ", real(nearest))
	}
	return nearest
}
