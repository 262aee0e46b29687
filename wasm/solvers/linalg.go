//go:build js && wasm

package main

import (
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/linalg"
)

// This file binds the methods of web/src/decompositions.ts.

func (j *job) linalgOptions() linalg.Options {
	options := linalg.Options{Progress: j.progress(), Tolerance: j.tolerance(), Full: j.flag("fullMatrices")}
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
	operations["schur"] = func(j *job) ([]*core.Matrix, error) {
		return linalg.Schur(j.ctx, j.matrix(0), j.linalgOptions())
	}
	operations["hessenberg"] = func(j *job) ([]*core.Matrix, error) {
		return linalg.Hessenberg(j.ctx, j.matrix(0), j.linalgOptions())
	}
	operations["eighGeneralized"] = func(j *job) ([]*core.Matrix, error) {
		return linalg.EighGeneralized(j.ctx, j.matrix(0), j.matrix(1), j.linalgOptions())
	}
	operations["truncatedSVD"] = func(j *job) ([]*core.Matrix, error) {
		options := j.linalgOptions()
		options.Seed = uint64(j.int(2)) | uint64(j.int(3))<<32
		return linalg.TruncatedSVD(j.ctx, j.matrix(0), j.int(1), options)
	}
	operations["nullSpace"] = func(j *job) ([]*core.Matrix, error) {
		return one(linalg.NullSpace(j.ctx, j.matrix(0), j.linalgOptions()))
	}
}
