package sparse

import (
	"math/bits"
	"slices"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// pattern says where a matrix has entries. Matrices share it, and it never changes.
type pattern struct {
	rows, cols int
	// starts has the first entry of each row, and then the count of entries. columns has the
	// column of each entry. Those of a row ascend, and none repeats.
	starts, columns []int32
	// device is the device's copy. From diagonalAt on, its tables have the entry at each
	// place of the diagonal, or −1.
	device     driver.SparsePattern
	diagonalAt int
}

// noPattern is that of a matrix that carries an error.
var noPattern = &pattern{starts: []int32{0}}

// checkSize reports whether the job may go on to arrange so many entries in a matrix of that shape.
func (j *job) checkSize(rows, cols, entries int) bool {
	// The tables take a word for each entry and two for each row. The rest is room for the blocks.
	const mostWords, hostBytesPerItem = driver.MaxElements / 10 * 9, 20
	if rows < 0 || cols < 0 {
		j.Call.Failf(core.ErrShape, "%d×%d has a negative dimension", rows, cols)
	} else if max(rows, cols) > driver.MaxElements || int64(entries)+2*int64(rows) > mostWords {
		j.Call.Failf(driver.ErrTooLarge, "%d×%d with %d entries is too large for 32-bit indices", rows, cols, entries)
	}
	return j.OK() && j.reserve(int64(entries+rows)*hostBytesPerItem+int64(entries)*int64(j.t.Size()))
}

// arrange returns the pattern with an entry at each (row[k], col[k]), which must be in range.
// It calls place for each k with the entry that it falls on, in the order of the entries, and
// for one entry in the order of k.
func (j *job) arrange(rows, cols int, row, col []int32, place func(k, entry int)) *pattern {
	order := make([]int32, len(row))
	sorted := true
	for k := range order {
		order[k] = int32(k)
		sorted = sorted && (k == 0 || row[k-1] < row[k] || row[k-1] == row[k] && col[k-1] <= col[k])
	}
	if !sorted {
		if cols > max(len(order), 1<<digitBits) { // A count for each column would take more room than the entries.
			order = sortByKey(sortByKey(order, col, 0, 1<<digitBits), col, digitBits, 1<<digitBits)
		} else {
			order = sortByKey(order, col, 0, cols)
		}
		order = sortByKey(order, row, 0, rows)
	}

	// columns has room for the tables that are appended to it.
	starts, columns := make([]int32, rows+1), make([]int32, 0, len(order)+2*rows+(len(order)+rows)/64+16)
	for n, k := range order {
		if n == 0 || row[k] != row[order[n-1]] || col[k] != col[order[n-1]] {
			columns = append(columns, col[k])
			starts[row[k]+1]++
		}
		place(int(k), len(columns)-1)
	}
	accumulate(starts)

	p := &pattern{rows: rows, cols: cols}
	var tables []int32
	p.device, tables = driver.NewSparsePattern(j.t, starts, columns)
	p.diagonalAt = len(tables)
	for i := range min(rows, cols) {
		entry := int32(-1)
		if at, found := slices.BinarySearch(columns[starts[i]:starts[i+1]], int32(i)); found {
			entry = starts[i] + int32(at)
		}
		tables = append(tables, entry)
	}
	p.columns, p.starts = tables[:len(columns)], tables[p.device.StartsAt:p.device.BlocksAt]
	p.device.Tables = j.upload(tables).Operand
	return p
}

// digitBits is half of an index.
const digitBits = 16

// sortByKey returns the items in the order of a digit of their keys. It is stable. The digit starts
// at a bit, and is under limit: either that is a power of 2, or the whole key is under it.
func sortByKey(items, keys []int32, bit uint, limit int) []int32 {
	next, sorted := make([]int32, limit+1), make([]int32, len(items))
	mask := int32(1<<bits.Len(uint(limit-1)) - 1)
	for _, key := range keys {
		next[key>>bit&mask+1]++
	}
	accumulate(next)
	for _, item := range items {
		digit := keys[item] >> bit & mask
		sorted[next[digit]] = item
		next[digit]++
	}
	return sorted
}

func accumulate(counts []int32) {
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
}

// rowsOfEntries returns the row of each entry of compressed rows.
func rowsOfEntries[I int | int32](starts []I) []int32 {
	rows := make([]int32, starts[len(starts)-1])
	for i, end := range starts[1:] {
		for k := starts[i]; k < end; k++ {
			rows[k] = int32(i)
		}
	}
	return rows
}

// table returns count of the words that the device has of the pattern.
func (p *pattern) table(first, count int) *view {
	return (&view{Operand: p.device.Tables}).SubRows(first, count)
}
