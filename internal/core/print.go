package core

import (
	"context"
	"strconv"
	"strings"

	"github.com/tilemat/tilemat/internal/driver"
)

// TextOptions are the choices in printing. A field that is 0 takes its default.
type TextOptions struct {
	// Precision is the count of significant digits: by default 6, or 4 for Float16.
	Precision int
	// EdgeItems is how many members, rows and columns are kept at each end: by default 5.
	EdgeItems int
}

// Text waits for m and returns its values in aligned columns, a row to a line.
// Of a large matrix it reads only the corners. Each member of a batch has a heading.
func (m *Matrix) Text(ctx context.Context, opts TextOptions) (string, error) {
	c := m.Begin("Text")
	if opts.Precision < 0 || opts.EdgeItems < 0 {
		c.Failf(ErrArgument, "the precision and the count of edge items must not be negative")
	}
	t, edge, digits := m.Type(), 5, 6
	if opts.EdgeItems > 0 {
		edge = min(opts.EdgeItems, driver.MaxElements/4)
	}
	if opts.Precision > 0 {
		digits = min(opts.Precision, 17)
	} else if t == driver.Float16 {
		digits = 4
	}

	src := c.inputBatch(m)
	members, rows, cols := shown(m.Count(), edge), shown(src.Rows, edge), shown(src.Cols, edge)
	corners := c.transferred(c.copyCorners(src, members, rows, cols))
	var data []byte
	if c.OK() {
		data = make([]byte, byteLen(corners))
	}
	c.Read(ctx, corners, data)
	if err := c.End(); err != nil {
		return "", err
	}
	if len(data) == 0 && m.IsBatch() {
		return driver.Sprintf("[] (%d of %s)", m.Count(), ShapeOf(src)), nil
	} else if len(data) == 0 {
		return "[] (" + ShapeOf(src) + ")", nil
	}

	var parts []string
	for _, kept := range members.runs {
		if kept.to == members.gap {
			parts = append(parts, "...")
		}
		for member := kept.from; member < kept.from+kept.length; member++ {
			if m.IsBatch() {
				parts = append(parts, driver.Sprintf("member %d:", member))
			}
			table := make([][]string, rows.count)
			for i := range table {
				for range cols.count {
					table[i], data = append(table[i], formatElement(t, Decode(t, data), digits)), data[t.Size():]
				}
			}
			parts = append(parts, layOut(table, rows.gap, cols.gap))
		}
	}
	return strings.Join(parts, "\n"), nil
}

// copyCorners returns scratch that holds the selected elements of src.
func (c *Call) copyCorners(src driver.Operand, members, rows, cols selection) driver.Operand {
	corners := c.ScratchBatch(src.Type, members.count, rows.count, cols.count)
	for _, b := range members.runs {
		to, from := memberRange(corners, b.to, b.length), memberRange(src, b.from, b.length)
		for _, r := range rows.runs {
			for _, k := range cols.runs {
				c.Copy(to.Block(r.to, k.to, r.length, k.length), from.Block(r.from, k.from, r.length, k.length))
			}
		}
	}
	return corners
}

// A selection is the members, the rows or the columns that are printed.
type selection struct {
	runs  []run
	count int
	// gap is the position before which some are left out, or −1.
	gap int
}

type run struct{ from, to, length int }

func shown(n, edge int) selection {
	if n <= 2*edge+1 {
		return selection{[]run{{0, 0, n}}, n, -1}
	}
	return selection{[]run{{0, 0, edge}, {n - edge, edge, edge}}, 2 * edge, edge}
}

func formatElement(t driver.DType, v complex128, digits int) string {
	switch {
	case t == driver.Int32:
		return strconv.Itoa(int(real(v)))
	case t.IsComplex():
		return strings.Trim(strconv.FormatComplex(v, 'g', digits, 128), "()")
	}
	return strconv.FormatFloat(real(v), 'g', digits, 64)
}

func layOut(table [][]string, rowGap, colGap int) string {
	widths := make([]int, len(table[0]))
	for _, row := range table {
		for j, cell := range row {
			widths[j] = max(widths[j], len(cell))
		}
	}
	var b strings.Builder
	for i, row := range table {
		if i > 0 {
			b.WriteByte('\n')
		}
		if i == rowGap {
			b.WriteString(" ...\n")
		}
		separator := "["
		for j, cell := range row {
			if j == colGap {
				b.WriteString("  ...")
			}
			b.WriteString(separator + strings.Repeat(" ", widths[j]-len(cell)) + cell)
			separator = "  "
		}
		b.WriteByte(']')
	}
	return b.String()
}
