package lapack

import "github.com/tilemat/tilemat/internal/cpu"

// reducesInPanels reports whether Hetrd and Gebrd take a to its band a panel at a
// time, which the CPU can do for a real matrix, and not a reflection at a time.
func (ws *Workspace) reducesInPanels(a *View) bool {
	return ws.OnCPU() && a.Members() == 1 && !a.Type.IsComplex() && a.Cols > cpu.BandPanelWidth
}

// reduceInPanels runs op on each panel of a, and returns a. If its sides are not whole
// panels, it works on a padded copy in new scratch, and returns that.
func (ws *Workspace) reduceInPanels(a *View, op *cpu.BandPanel) *View {
	const width = cpu.BandPanelWidth
	if m, n := a.Rows, a.Cols; m%width != 0 || n%width != 0 {
		padded := ws.Alloc(a.Type, (m+width-1)/width*width, (n+width-1)/width*width)
		ws.Copy(padded.Sub(0, 0, m, n), a)
		ws.Fill(padded.rowsFrom(m), 0)
		ws.Fill(padded.SubCols(n, padded.Cols-n), 0)
		a = padded
	}
	op.A = a.Operand
	for op.Start = 0; op.Start < a.Cols && ws.OK(); op.Start += width {
		ws.Run(op)
	}
	return a
}

// applyInPackedBlocks sets c to Q·C, and reports whether it did. The CPU can for a real
// Q that has no T yet, as it finds T while it packs the reflectors.
func (ws *Workspace) applyInPackedBlocks(q *Reflectors, c *View) bool {
	// A primitive takes whole blocks, of about as many elements as are cheap to keep packed.
	const leastReflectors, block, elements = 32, 64, 1 << 18
	v := q.V
	if !cpu.Native || !ws.OnCPU() || c.Members() > 1 || q.hasT || v.Type.IsComplex() || v.Cols < leastReflectors || c.Cols == 0 || c.RowStride != 1 {
		return false
	}
	step := max(1, elements/block/v.Rows) * block
	for lo := (v.Cols - 1) / step * step; lo >= 0; lo -= step {
		// Keeping the rows that Q leaves alone keeps the columns of c aligned.
		ws.Run(&cpu.ApplyReflectors{C: c.rowsFrom(lo).Operand, V: v.Sub(lo, lo, v.Rows-lo, min(step, v.Cols-lo)).Operand})
	}
	return true
}
