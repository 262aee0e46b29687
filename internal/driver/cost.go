package driver

// This file holds what each primitive says of itself: see [Op].

// What one element costs in the steps that memory bounds, in multiply-adds of a
// large product.
const (
	ReflectCost = 32
	PanelCost   = 4
)

// singlePass is the Cost of a primitive that visits each element once. Its
// Bytes say what it takes, which is little beside a product of the same operands.
const singlePass = 0

// Name implements Op.
func (*Map) Name() string { return "map" }

// Cost implements Op.
func (*Map) Cost() float64 { return singlePass }

// Bytes implements Op.
func (m *Map) Bytes() int64 {
	return (m.Dst.bytes() + m.Expr.bytes(m.Dst.Rows, m.Dst.Cols)) * int64(m.Dst.Members())
}

// Name implements Op.
func (*Reduce) Name() string { return "reduce" }

// Cost implements Op.
func (*Reduce) Cost() float64 { return singlePass }

// Bytes implements Op.
func (r *Reduce) Bytes() int64 {
	return (r.Dst.bytes() + r.Expr.bytes(r.Rows, r.Cols)) * int64(r.Dst.Members())
}

// Name implements Op.
func (*Scan) Name() string { return "scan" }

// Cost implements Op.
func (*Scan) Cost() float64 { return singlePass }

// Bytes implements Op.
func (s *Scan) Bytes() int64 { return 2 * s.Src.bytes() * int64(s.Dst.Members()) }

// Name implements Op.
func (*Softmax) Name() string { return "softmax" }

// Cost implements Op.
func (*Softmax) Cost() float64 { return singlePass }

// Bytes implements Op.
func (s *Softmax) Bytes() int64 { return 2 * s.Src.bytes() * int64(s.Dst.Members()) }

// Name implements Op.
func (*Scatter) Name() string { return "scatter" }

// Cost implements Op.
func (*Scatter) Cost() float64 { return singlePass }

// Bytes implements Op.
func (s *Scatter) Bytes() int64 { return (2*s.Src.bytes() + s.Index.bytes()) * int64(s.Dst.Members()) }

// Name implements Op.
func (*Gemm) Name() string { return "gemm" }

// Cost implements Op.
func (g *Gemm) Cost() float64 { return g.C.elements() * float64(g.A.Cols) }

// Bytes implements Op.
func (g *Gemm) Bytes() int64 {
	bytes := g.A.bytes() + g.B.bytes() + g.C.bytes()
	if g.Beta != 0 {
		bytes += g.C.bytes()
	}
	return bytes * int64(g.C.Members())
}

// Name implements Op.
func (*TriangularSolve) Name() string { return "triangular solve" }

// Cost implements Op.
func (s *TriangularSolve) Cost() float64 { return s.B.elements() * float64(s.A.Rows) / 2 }

// Bytes implements Op.
func (s *TriangularSolve) Bytes() int64 {
	return (s.A.bytes()/2 + 2*s.B.bytes()) * int64(s.B.Members())
}

// Name implements Op.
func (*LUPanel) Name() string { return "LU panel" }

// Cost implements Op.
func (p *LUPanel) Cost() float64 {
	width := p.Pivots.Rows
	return PanelCost * float64(p.A.Rows-p.Start) * float64(width*width) / 2 * float64(p.A.Members())
}

// Bytes implements Op. It leaves out the swaps beside the panel, which depend on the data.
func (p *LUPanel) Bytes() int64 {
	panel := int64(p.A.Rows-p.Start) * int64(p.Pivots.Rows) * int64(p.A.Type.Size())
	return (2*panel + p.Pivots.bytes()) * int64(p.A.Members())
}

// Name implements Op.
func (*CholeskyPanel) Name() string { return "Cholesky panel" }

// Cost implements Op.
func (p *CholeskyPanel) Cost() float64 { return PanelCost * p.L.elements() * float64(p.A.Cols) / 2 }

// Bytes implements Op.
func (p *CholeskyPanel) Bytes() int64 {
	aboveDiagonal := int64(p.A.Cols*(p.A.Cols-1)/2) * int64(p.A.Type.Size())
	return 2 * (p.A.bytes() - aboveDiagonal) * int64(p.L.Members())
}

// Name implements Op.
func (*Reflect) Name() string { return "reflect" }

// Cost implements Op.
func (r *Reflect) Cost() float64 { return ReflectCost * r.A.elements() }

// Bytes implements Op.
func (r *Reflect) Bytes() int64 {
	return (2*r.A.bytes() + r.X.bytes() + r.V.bytes() + r.Beta.bytes()) * int64(r.V.Members())
}

// Name implements Op.
func (*QRPanel) Name() string { return "QR panel" }

// Cost implements Op.
func (p *QRPanel) Cost() float64 { return ReflectCost * p.A.elements() * float64(p.A.Cols) / 2 }

// Bytes implements Op.
func (p *QRPanel) Bytes() int64 {
	return (2*p.A.bytes() + p.V.bytes() + p.Beta.bytes()) * int64(p.A.Members())
}

// Name implements Op.
func (*TridiagonalStep) Name() string { return "tridiagonal step" }

// Cost implements Op.
func (s *TridiagonalStep) Cost() float64 { return 2 * ReflectCost * s.A.elements() }

// Bytes implements Op.
func (s *TridiagonalStep) Bytes() int64 {
	return 2 * (s.A.bytes() + s.LastV.bytes() + s.V.bytes()) * int64(s.A.Members())
}

// elements counts those of all members.
func (o *Operand) elements() float64 { return float64(o.Members()) * float64(o.Rows) * float64(o.Cols) }

// bytes returns the size of one member's distinct elements: a broadcast one counts once.
//
// Every primitive calls it, so inlining would add to the wasm download.
//
//go:noinline
func (o *Operand) bytes() int64 {
	rows, cols := o.Rows, o.Cols
	if o.RowStride == 0 {
		rows = min(rows, 1)
	}
	if o.ColStride == 0 {
		cols = min(cols, 1)
	}
	return int64(rows) * int64(cols) * int64(o.Type.Size())
}

// bytes returns what an evaluation over rows×cols reads. A Take reads no more
// than one element for each result, however large its input.
func (e *Expr) bytes(rows, cols int) (total int64) {
	for i := range e.Inputs {
		in := &e.Inputs[i]
		total += min(in.bytes(), int64(rows)*int64(cols)*int64(in.Type.Size()))
	}
	return total
}
