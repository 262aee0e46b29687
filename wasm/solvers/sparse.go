//go:build js && wasm

package main

import (
	"context"
	"syscall/js"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/sparse"
)

// The arguments of the solvers of web/src/sparse.ts.
const (
	argOperator       = iota
	argRightSide      // or the count of eigenvalues
	argPreconditioner // may be undefined
	argGuess          // may be undefined
	argStats          // an object to fill
)

func init() {
	for name, solve := range map[string]func(context.Context, *sparse.Operator, *core.Matrix, sparse.Options) (*core.Matrix, error){
		"sparse.cg": sparse.CG, "sparse.gmres": sparse.GMRES, "sparse.biCGStab": sparse.BiCGStab, "sparse.lsmr": sparse.LSMR,
	} {
		operations[name] = func(j *job) ([]*core.Matrix, error) {
			options := j.sparseOptions()
			defer j.report(options.Stats)
			return one(solve(j.ctx, j.operator(argOperator), j.matrix(argRightSide), options))
		}
	}
	operations["sparse.eigsh"] = func(j *job) ([]*core.Matrix, error) {
		options := j.sparseOptions()
		defer j.report(options.Stats)
		values, vectors, err := sparse.Eigsh(j.ctx, j.operator(argOperator), j.int(argRightSide), options)
		return []*core.Matrix{values, vectors}, err
	}
}

func (j *job) sparseOptions() sparse.Options {
	options := sparse.Options{
		Tolerance: j.tolerance(), MaxSteps: j.count("maxSteps"), Restart: j.count("restart"),
		NoPreconditioner: j.flag("noPreconditioner"), Smallest: j.flag("smallest"),
		Progress: j.progress(), Stats: new(sparse.Stats),
	}
	if !j.args.Index(argGuess).IsUndefined() {
		options.Guess = j.matrix(argGuess)
	}
	if !j.args.Index(argPreconditioner).IsUndefined() {
		options.Preconditioner = j.operator(argPreconditioner)
	}
	return options
}

// count returns an option that is a positive integer, or 0.
func (j *job) count(option string) int {
	if n := j.options.Get(option); n.Truthy() {
		return n.Int()
	}
	return 0
}

func (j *job) report(stats *sparse.Stats) {
	j.args.Index(argStats).Set("steps", stats.Steps)
	j.args.Index(argStats).Set("residual", stats.Residual)
}

// operator returns an argument that is what takeOperator in web/src/operator.ts gives.
func (j *job) operator(i int) *sparse.Operator {
	given := j.args.Index(i)
	switch {
	case given.Type() == js.TypeNumber:
		return &sparse.Operator{Dense: j.matrix(i)}
	case given.Get("apply").IsUndefined():
		parts := make([]int, given.Length())
		for k := range parts {
			parts[k] = given.Index(k).Int()
		}
		return sparse.FromParts(j.input(parts[0]), j.input(parts[1]), parts[2:])
	}
	return &sparse.Operator{
		Apply: j.function(given.Get("apply")), Adjoint: j.function(given.Get("adjoint")),
		Device: j.work, Type: driver.DTypes[given.Get("type").Int()], Rows: given.Get("rows").Int(), Cols: given.Get("cols").Int(),
	}
}

// function returns a function that has JavaScript call f, or nil if f is undefined.
func (j *job) function(f js.Value) func(x *core.Matrix) *core.Matrix {
	if f.IsUndefined() {
		return nil
	}
	var y *core.Matrix
	return func(x *core.Matrix) *core.Matrix {
		y.Free() // The solver is done with each result before it asks for the next.
		if err := j.handOver(x); err != nil {
			return core.Failed(j.work, x.Type(), err)
		}
		j.request.Call("apply", f)
		number, err := outcome(<-j.answers)
		if err != nil {
			return core.Failed(j.work, x.Type(), err)
		}
		y = j.copyOf(number)
		return y
	}
}
