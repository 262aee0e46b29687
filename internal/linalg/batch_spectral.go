package linalg

import (
	"context"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/lapack"
)

// The blocked methods for eigenvalues and singular values reduce all the members at once, and
// transform all their vectors back at once. Between the two, divide and conquer takes one at a time.

func eighShapes(a *view, wantVectors bool) []*view {
	shapes := []*view{shaped(a.Type, a.Rows, 1), shaped(a.Type, a.Rows, a.Rows)}
	if !wantVectors {
		return shapes[:1]
	}
	return shapes
}

func svdShapes(a *view, wantVectors bool) []*view {
	k := min(a.Rows, a.Cols)
	shapes := []*view{shaped(a.Type, k, 1), shaped(a.Type, a.Rows, k), shaped(a.Type, a.Cols, k)}
	if !wantVectors {
		return shapes[:1]
	}
	return shapes
}

func eighEach(ctx context.Context, m *core.Matrix, wantVectors bool, options Options) ([]*core.Matrix, error) {
	j := beginBatch(ctx, "Eigh", m, options)
	a := j.square(m)
	wanted := j.wantedValues(a)
	return j.finishAndAdjust(svdWork(a, wantVectors), j.eighProblem(a, wantVectors), func(results []*view) []*view { return j.selectPairs(results, wanted) })
}

func (j *job) eighProblem(a *view, wantVectors bool) *batchProblem {
	return &batchProblem{
		inputs: []*view{a}, results: eighShapes(a, wantVectors),
		methods: []batchMethod{j.inOneLaunch(driver.SmallEigh), j.blocked(j.eighByBlocks)},
		alone:   func(in []*core.Matrix) ([]*core.Matrix, error) { return Eigh(j.ctx, in[0], wantVectors, j.nested()) },
	}
}

func (j *job) svdProblem(a *view, wantVectors bool) *batchProblem {
	return &batchProblem{
		inputs: []*view{a}, results: svdShapes(a, wantVectors),
		methods: []batchMethod{j.inOneLaunch(driver.SmallSVD), j.blocked(j.svdByBlocks)},
		alone:   func(in []*core.Matrix) ([]*core.Matrix, error) { return SVD(j.ctx, in[0], wantVectors, j.nested()) },
	}
}

func svdEach(ctx context.Context, m *core.Matrix, wantVectors bool, options Options) ([]*core.Matrix, error) {
	j := beginBatch(ctx, "SVD", m, options)
	a := j.input(m)
	return j.finishAndAdjust(svdWork(a, wantVectors), j.svdProblem(a, wantVectors), j.completeSVD)
}

// valuesOfEach stores in dst the values that solve finds for each member, over their scale.
func (j *job) valuesOfEach(dst, scale *view, solve func(member int) []float64) {
	members := j.Members
	requireHostMemory(members * dst.Rows)
	values := make([]complex128, members*dst.Rows)
	j.withMembers(1, func() {
		for i := 0; i < members && j.OK() && (i == 0 || !j.Call.Dry()); i++ {
			for k, x := range solve(i) {
				values[i*dst.Rows+k] = complex(x, 0)
			}
			j.throttle.Yield()
		}
	})
	j.rescale(dst, driver.Div, j.uploadColumns(dst.Type, dst.Rows, values), scale)
}

// expandInto stores a basis, as Expand gives it, in one member of dst.
func (j *job) expandInto(dst *view, member int, b *lapack.Basis, phases []complex128) {
	vectors := j.Expand(b, dst.Type, dst.Rows, phases)
	j.Copy(&view{Operand: dst.Member(member)}, vectors)
	j.Free(vectors)
}

func (j *job) eighByBlocks(inputs, results []*view) verdicts {
	a := j.normalizeMembers(j.mirrored(inputs[0]))
	t, n, wantVectors := a.w.Type, a.w.Rows, len(results) > 1
	asymmetry, w := j.asymmetries(a.w), j.hermitianPart(j.AllocLike(a.w), a.w)
	sizes, vectors := j.maxima(a.w, driver.All), a.w
	q, subdiagonal := j.Hetrd(w)
	read := j.readEach(w.Diagonal(), subdiagonal, asymmetry, sizes)
	diagonals, subdiagonals := read[0].realParts(), read[1].values()
	j.valuesOfEach(results[0], a.scale, func(i int) []float64 {
		e, phases := lapack.RealTridiagonal(subdiagonals[i*(n-1):][:n-1])
		values, z := j.Stedc(t, diagonals[i*n:][:n], e, wantVectors)
		if wantVectors {
			j.expandInto(vectors, i, z, phases)
		}
		return values
	})
	if wantVectors {
		j.Unmqr(q, vectors, false)
		j.Copy(results[1], vectors)
	}
	v, differences, largest := j.judgeResults(allSolved, a.largest, results[0]), read[2].realParts(), read[3].realParts()
	for i := range v {
		if v[i] != driver.NotFinite && differences[i] > driver.MaxAsymmetry(t, n)*largest[i] {
			v[i] = driver.NotSymmetric
		}
	}
	return v
}

func (j *job) svdByBlocks(inputs, results []*view) verdicts {
	given, wantVectors := inputs[0], len(results) > 1
	if given.Rows < given.Cols {
		if given = given.Adjoint(); wantVectors {
			results = []*view{results[0], results[2], results[1]}
		}
	}
	a := j.normalizeMembers(given)
	t, n := given.Type, given.Cols
	q, p, band := j.Gebrd(a.w)
	bands, u, v := j.readEach(band)[0].values(), a.w, j.Alloc(t, n, n)
	j.valuesOfEach(results[0], a.scale, func(i int) []float64 {
		d, e, leftPhases, rightPhases := lapack.RealBidiagonal(bands[i*band.Rows:][:band.Rows])
		values, left, right := j.Bdsdc(t, d, e, wantVectors)
		if wantVectors {
			j.expandInto(u, i, left, leftPhases)
			j.expandInto(v, i, right, rightPhases)
		}
		return values
	})
	if wantVectors {
		j.Unmqr(q, u, false)
		j.Unmqr(p, v, false)
		j.Copy(results[1], u)
		j.Copy(results[2], v)
	}
	return j.judgeResults(allSolved, a.largest, results[0])
}
