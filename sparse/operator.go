package sparse

import (
	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/sparse"
)

// Operator is what a solver multiplies by. A sparse [Matrix] is one, and so are a dense
// [tilemat.Matrix] and a [Function]. Any other type is treated as a Function without an adjoint.
type Operator[T Number] interface {
	Shape() (rows, cols int)
	Device() *tilemat.Device
	MatMul(x *tilemat.Matrix[T]) *tilemat.Matrix[T]
}

// Function returns the rows×cols operator whose product with x is apply(x). That of its conjugate
// transpose is adjoint(x), which only [LSMR] needs, and which may otherwise be nil.
//
// Both must be linear, and should only queue work. The x that [Eigsh] gives them has several
// columns. It is in a scope that closes after the call, and so frees all that was made from it.
// The operator has no scope, so the results of [Eigsh] on it have none either.
func Function[T Number](dev *tilemat.Device, rows, cols int, apply, adjoint func(x *tilemat.Matrix[T]) *tilemat.Matrix[T], _ ...Option) Operator[T] {
	return &function[T]{sparse.Operator{
		Apply: untypedFunction(apply), Adjoint: untypedFunction(adjoint),
		Device: (*core.Device)(dev), Type: core.TypeOf[T](), Rows: rows, Cols: cols,
	}}
}

type function[T Number] struct{ op sparse.Operator }

func (f *function[T]) Shape() (rows, cols int) { return f.op.Rows, f.op.Cols }
func (f *function[T]) Device() *tilemat.Device { return (*tilemat.Device)(f.op.Device) }

func (f *function[T]) MatMul(x *tilemat.Matrix[T]) *tilemat.Matrix[T] {
	if f.op.Apply == nil {
		return nil // which every operation refuses
	}
	return dense[T](f.op.Apply((*core.Matrix)(x)))
}

func untypedFunction[T Number](f func(*tilemat.Matrix[T]) *tilemat.Matrix[T]) func(*core.Matrix) *core.Matrix {
	if f == nil {
		return nil
	}
	return func(x *core.Matrix) *core.Matrix { return (*core.Matrix)(f(dense[T](x))) }
}

// untypedOperator returns for nil an operator that every solver refuses.
func untypedOperator[T Number](a Operator[T]) *sparse.Operator {
	switch a := a.(type) {
	case nil:
		return new(sparse.Operator)
	case *Matrix[T]:
		return &sparse.Operator{Sparse: a.untyped()}
	case *tilemat.Matrix[T]:
		return &sparse.Operator{Dense: (*core.Matrix)(a)}
	case *function[T]:
		return &a.op
	}
	rows, cols := a.Shape()
	return untypedOperator(Function(a.Device(), rows, cols, a.MatMul, nil))
}
