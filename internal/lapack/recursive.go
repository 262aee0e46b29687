package lapack

// factorRecursively works through the columns from lo up to hi by halving them,
// which puts most of the work in a few large products. It calls factorPanel for a
// run of at most panelWidth columns, and update between two halves, to bring the
// columns from mid up to hi up to date with the factored ones from lo up to mid.
func (ws *Workspace) factorRecursively(lo, hi, panelWidth int, factorPanel func(lo, hi int), update func(lo, mid, hi int)) {
	if !ws.OK() || lo == hi {
		return
	}
	if hi-lo <= panelWidth {
		factorPanel(lo, hi)
		return
	}
	// The left half is rounded up to whole panels.
	mid := lo + (hi-lo+2*panelWidth-1)/(2*panelWidth)*panelWidth
	ws.factorRecursively(lo, mid, panelWidth, factorPanel, update)
	update(lo, mid, hi)
	ws.factorRecursively(mid, hi, panelWidth, factorPanel, update)
}
