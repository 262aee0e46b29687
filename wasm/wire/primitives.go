package wire

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders"
)

// The primitives, by the number that starts their message.
const (
	opMap = iota
	opReduce
	opScan
	opScatter
	opSort
	opSearch
	opGemm
	opTriangularSolve
	opLUPanel
	opCholeskyPanel
	opQRPanel
	opReflect
	opTridiagonalStep
	opSmall
	opSparseProduct
	opCGStep
	opSoftmax
	opDistances
	opFourierPass
	// opForced is followed by another primitive.
	opForced
)

// WriteOp starts a new message that holds op. It reports false for a primitive that it does not know.
func (m *Message) WriteOp(op driver.Op) bool {
	m.Write()
	if forced, ok := op.(*shaders.Forced); ok {
		m.integer(opForced)
		m.flag(forced.Specialized)
		op = forced.Op
	}
	return m.op(op)
}

// ReadOp returns the primitive in a message.
func (m *Message) ReadOp() driver.Op {
	number := int(m.words[m.at])
	if number == opForced {
		m.at++
		specialized := m.flag(false)
		return &shaders.Forced{Op: m.ReadOp(), Specialized: specialized}
	}
	op := newOp(number)
	m.op(op)
	return op
}

func newOp(number int) driver.Op {
	switch number {
	case opMap:
		return new(driver.Map)
	case opReduce:
		return new(driver.Reduce)
	case opScan:
		return new(driver.Scan)
	case opScatter:
		return new(driver.Scatter)
	case opSort:
		return new(driver.Sort)
	case opSearch:
		return new(driver.Search)
	case opGemm:
		return new(driver.Gemm)
	case opTriangularSolve:
		return new(driver.TriangularSolve)
	case opLUPanel:
		return new(driver.LUPanel)
	case opCholeskyPanel:
		return new(driver.CholeskyPanel)
	case opQRPanel:
		return new(driver.QRPanel)
	case opReflect:
		return new(driver.Reflect)
	case opTridiagonalStep:
		return new(driver.TridiagonalStep)
	case opSmall:
		return new(driver.Small)
	case opSparseProduct:
		return new(driver.SparseProduct)
	case opCGStep:
		return new(driver.CGStep)
	case opSoftmax:
		return new(driver.Softmax)
	case opDistances:
		return new(driver.Distances)
	case opFourierPass:
		return new(driver.FourierPass)
	}
	return nil
}

// head writes or reads a primitive's number and operands.
func (m *Message) head(number int, operands ...*driver.Operand) {
	m.integer(number)
	m.Operands(operands...)
}

func (m *Message) op(op driver.Op) bool {
	switch op := op.(type) {
	case *driver.Map:
		m.head(opMap, &op.Dst)
		m.expr(&op.Expr)
	case *driver.Reduce:
		m.head(opReduce, &op.Dst)
		m.expr(&op.Expr)
		m.Ints(&op.Rows, &op.Cols)
		m.bytes((*uint8)(&op.Axis), (*uint8)(&op.Kind))
		m.bools(&op.SkipNaN)
	case *driver.Scan:
		m.head(opScan, &op.Dst, &op.Src)
		m.bytes((*uint8)(&op.Axis))
	case *driver.Scatter:
		m.head(opScatter, &op.Dst, &op.Src, &op.Index)
		m.bytes((*uint8)(&op.Repeats))
	case *driver.Sort:
		m.head(opSort, &op.Dst, &op.Src)
		m.bools(&op.Descending, &op.Indices)
	case *driver.Search:
		m.head(opSearch, &op.Dst, &op.Sorted, &op.Values)
		m.bools(&op.Right)
	case *driver.Gemm:
		m.head(opGemm, &op.C, &op.A, &op.B)
		m.scalars(&op.Alpha, &op.Beta)
		return op.Table == nil // which only the BLAS has
	case *driver.TriangularSolve:
		m.head(opTriangularSolve, &op.A, &op.B)
	case *driver.LUPanel:
		m.head(opLUPanel, &op.A, &op.Pivots)
		m.Ints(&op.Start)
	case *driver.CholeskyPanel:
		m.head(opCholeskyPanel, &op.L, &op.A)
	case *driver.QRPanel:
		m.head(opQRPanel, &op.A, &op.V, &op.Beta)
	case *driver.Reflect:
		m.head(opReflect, &op.A, &op.X, &op.V, &op.Beta)
	case *driver.TridiagonalStep:
		m.head(opTridiagonalStep, &op.A, &op.LastV, &op.LastY, &op.V, &op.Y, &op.Beta)
	case *driver.Small:
		m.head(opSmall, &op.A, &op.B, &op.Results[0], &op.Results[1], &op.Results[2], &op.Status)
		m.bytes((*uint8)(&op.Method))
		m.Ints((*int)(&op.Triangle))
	case *driver.SparseProduct:
		p := &op.Pattern
		m.head(opSparseProduct, &op.Dst, &op.Src, &op.Values, &p.Tables)
		m.Ints(&p.StartsAt, &p.BlocksAt, &p.Blocks, &p.Pieces, &p.LongRowsAt, &p.LongRows, &p.Longest)
	case *driver.CGStep:
		m.head(opCGStep, &op.X, &op.R, &op.P, &op.Q, &op.Weights, &op.State)
		op.Least, op.Most = m.pass(op.Least), m.pass(op.Most)
	case *driver.Softmax:
		m.head(opSoftmax, &op.Dst, &op.Src)
		m.bools(&op.Log)
	case *driver.Distances:
		m.head(opDistances, &op.Dst, &op.A, &op.B, &op.SquaresA, &op.SquaresB)
		m.bools(&op.Root)
	case *driver.FourierPass:
		m.head(opFourierPass, &op.Dst, &op.Src, &op.Roots, &op.Factors)
		m.Ints(&op.Length, &op.Radix, &op.Done)
		m.bools(&op.Inverse, &op.HalfSpectrum)
		op.Scale = m.pass(op.Scale)
	default:
		return false
	}
	return true
}

func (m *Message) expr(e *driver.Expr) {
	instructions, inputs, scalars := m.integer(len(e.Code)), m.integer(len(e.Inputs)), m.integer(len(e.Scalars))
	if m.reading() {
		e.Code, e.Inputs, e.Scalars = make([]driver.Instr, instructions), make([]driver.Operand, inputs), make([]complex128, scalars)
	}
	for i := range e.Code {
		in := &e.Code[i]
		m.bytes((*uint8)(&in.Op), (*uint8)(&in.Type), &in.A, &in.B, &in.C, &in.Slot)
	}
	for i := range e.Inputs {
		m.Operands(&e.Inputs[i])
	}
	for i := range e.Scalars {
		m.scalars(&e.Scalars[i])
	}
}
