//go:build js && wasm

package main

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/linalg"
)

// This file binds the methods of web/src/decompositions.ts.

func (j *job) linalgOptions() linalg.Options {
	options := linalg.Options{Progress: j.progress(), Tolerance: j.tolerance(), Full: j.flag("fullMatrices"), DiscreteTime: j.flag("discreteTime")}
	switch j.options.Get("triangle").String() {
	case "lower":
		options.Triangle = linalg.LowerTriangle
	case "upper":
		options.Triangle = linalg.UpperTriangle
	}
	if ends := j.options.Get("indexRange"); ends.Truthy() {
		options.Range = &[2]int{ends.Index(0).Int(), ends.Index(1).Int()}
	}
	return options
}

func init() {
	for name, vectors := range map[string]bool{"eig": true, "eigValues": false} {
		operations[name] = func(j *job) ([]*core.Matrix, error) {
			return linalg.Eig(j.ctx, j.matrix(0), vectors, j.linalgOptions())
		}
	}
	for name, f := range map[string]func(context.Context, *core.Matrix, linalg.Options) ([]*core.Matrix, error){
		"schur": linalg.Schur, "hessenberg": linalg.Hessenberg, "pivotedQR": linalg.PivotedQR,
	} {
		operations[name] = func(j *job) ([]*core.Matrix, error) { return f(j.ctx, j.matrix(0), j.linalgOptions()) }
	}
	for name, f := range map[string]func(context.Context, *core.Matrix, linalg.Options) (*core.Matrix, error){
		"nullSpace": linalg.NullSpace, "sqrtm": linalg.Sqrtm, "logm": linalg.Logm,
	} {
		operations[name] = func(j *job) ([]*core.Matrix, error) { return one(f(j.ctx, j.matrix(0), j.linalgOptions())) }
	}
	operations["eighGeneralized"] = func(j *job) ([]*core.Matrix, error) {
		return linalg.EighGeneralized(j.ctx, j.matrix(0), j.matrix(1), j.linalgOptions())
	}
	operations["truncatedSVD"] = func(j *job) ([]*core.Matrix, error) {
		options := j.linalgOptions()
		options.Seed = uint64(j.int(2)) | uint64(j.int(3))<<32
		return linalg.TruncatedSVD(j.ctx, j.matrix(0), j.int(1), options)
	}
	operations["solveTriangular"] = func(j *job) ([]*core.Matrix, error) {
		return one(linalg.SolveTriangular(j.ctx, j.matrix(0), j.matrix(1), j.linalgOptions()))
	}
	operations["solveBanded"] = func(j *job) ([]*core.Matrix, error) {
		return one(linalg.SolveBanded(j.ctx, j.int(2), j.int(3), j.matrix(0), j.matrix(1), j.linalgOptions()))
	}
	operations["solveSylvester"] = func(j *job) ([]*core.Matrix, error) {
		return one(linalg.SolveSylvester(j.ctx, j.matrix(0), j.matrix(1), j.matrix(2), j.linalgOptions()))
	}
	operations["solveLyapunov"] = func(j *job) ([]*core.Matrix, error) {
		return one(linalg.SolveLyapunov(j.ctx, j.matrix(0), j.matrix(1), j.linalgOptions()))
	}
}
