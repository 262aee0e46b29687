package table

import (
	"fmt"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/hostmem"
)

// Entries are the stored elements of a sparse matrix, in any order. Repeats add up.
type Entries struct {
	// Row and Col count from 0.
	Row, Col []int32
	// Values has elements of the table's type.
	Values []byte
}

// Add appends the position of an entry.
func (e *Entries) Add(row, col int) error {
	if len(e.Row) == cap(e.Row) { // append would end the program where memory is short
		const least = 1 << 10
		room := max(least, len(e.Row)+len(e.Row)/2)
		both, err := hostmem.Make[int32](2 * room)
		if err != nil {
			return err
		}
		e.Row, e.Col = append(both[:0:room], e.Row...), append(both[room:room], e.Col...)
	}
	e.Row, e.Col = append(e.Row, int32(row)), append(e.Col, int32(col))
	return nil
}

// EntryValues returns the values of a sparse table's entries, as a column.
func (t *Table) EntryValues() Array {
	return Array{Type: t.Type, Rows: len(t.Entries.Row), Cols: 1, Data: t.Entries.Values}
}

// Sparse returns t if it has Entries, and otherwise a table of its elements that are not 0.
func (t *Table) Sparse() (*Table, error) {
	if t.Entries != nil {
		return t, nil
	}
	if t.IsBatch {
		return nil, Errorf(ErrOption, "a batch of %d matrices cannot be sparse", t.Count)
	}
	sparse, values := *t, Builder{Type: t.Type}
	sparse.Data, sparse.Entries = nil, new(Entries)
	for k := range t.Len() {
		if v := t.At(k); v != 0 {
			if err := sparse.Entries.Add(k/t.Cols, k%t.Cols); err != nil {
				return nil, err
			}
			values.Append(v)
		}
	}
	column, err := values.Column()
	if err != nil {
		return nil, err
	}
	sparse.Entries.Values = column.Data
	return &sparse, nil
}

// CheckSparseSize is CheckSize for a sparse matrix, which takes memory for each entry, row and column.
func (o *Options) CheckSparseSize(rows, cols uint64, entries float64, size int) error {
	const indexBytes = 8
	if bytes := entries*float64(size+indexBytes) + indexBytes*(float64(rows)+float64(cols)); bytes > float64(o.Limit()) {
		return o.TooLarge(fmt.Sprintf("the declared shape %d×%d with %.0f entries takes %s, which", rows, cols, entries, byteCount(bytes)))
	}
	if max(float64(rows), float64(cols), entries) > driver.MaxElements {
		return Errorf(driver.ErrTooLarge, "the declared shape %d×%d with %.0f entries is past the limit of %d rows, columns or entries",
			rows, cols, entries, driver.MaxElements)
	}
	return nil
}

// checkEntries is Check for a sparse table.
func (t *Table) checkEntries() error {
	e := t.Entries
	if min(t.Rows, t.Cols) < 0 || len(e.Col) != len(e.Row) || len(e.Values) != len(e.Row)*t.Type.Size() {
		return Errorf(ErrOption, "%d rows, %d columns and %d bytes are not the entries of a %d×%d matrix of %v",
			len(e.Row), len(e.Col), len(e.Values), t.Rows, t.Cols, t.Type)
	}
	return nil
}
