package linalg_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/linalg"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

// A case mixes all the kinds of matrix in one batch. Each member is held to the residuals
// of a plain matrix, and must have the error that it has alone.

// batchKinds are those of the residual suite, with faults between them.
var batchKinds = []string{"random", "NaN", "huge", "tiny", "graded", "units", "hilbert", "deficient", "repeated", "zero", "ones", "infinite", "random"}

// member is one matrix of a batch, as a problem of its own.
type member struct {
	*problem
	a *dense
	// cause is the sentinel that the last operation gave for it, and results are that operation's.
	cause   error
	results []*core.Matrix
}

type batch struct {
	*problem
	members []*member
}

// eachBatch runs check on each back end and type, for sizes that take one launch and sizes that do not.
func eachBatch(t *testing.T, square bool, check func(b *batch)) {
	shapes := [][2]int{{1, 1}, {2, 2}, {5, 5}, {6, 3}, {1, 2}, {3, 7}, {17, 17}, {35, 35}, {40, 34}, {34, 37}}
	large := [][2]int{{32, 32}, {64, 64}, {70, 70}, {128, 128}, {200, 200}, {200, 20}, {130, 200}}
	drivertest.Each(t, func(t *testing.T, drv driver.Device) {
		dev, types, shapes := core.NewDevice(drv), solverTypes, shapes
		switch {
		case drivertest.Full():
			shapes = slices.Concat(shapes, large)
		case drv.Info().Kind == driver.SoftwareGPU: // which compiles for longer than it computes
			types, shapes = types[:1], [][2]int{{5, 5}, {3, 7}, {35, 35}}
			if runtime.GOOS == "js" {
				shapes = shapes[:2]
			}
		case runtime.GOOS != "js":
			shapes = append(slices.Clone(shapes), [2]int{70, 70})
		}
		for ti, elem := range types {
			for si, shape := range shapes {
				// The largest shapes take the types by turns.
				if square && shape[0] != shape[1] || shape[0] > 100 && (si+ti)%len(solverTypes) != 0 {
					continue
				}
				t.Run(fmt.Sprintf("%v/%dx%d", elem, shape[0], shape[1]), func(t *testing.T) {
					p := &problem{T: t, scope: dev.NewScope(), t: elem, rows: shape[0], cols: shape[1], random: rand.New(rand.NewPCG(1, 2))}
					defer p.scope.Close()
					check(&batch{problem: p})
				})
			}
		}
	})
}

// someBatches is eachBatch for an operation that is built on those of this suite, and so by default needs only small members.
func someBatches(t *testing.T, square bool, check func(b *batch)) {
	eachBatch(t, square, func(b *batch) {
		if b.rows < 10 || b.rows == 35 && !b.sampled() && b.t != driver.Float64 && b.t != driver.Complex64 || drivertest.Full() && b.rows <= 70 {
			check(b)
		}
	})
}

// fill makes a member of each kind. If shape is not nil, it gives the matrix for the kind's.
func (b *batch) fill(hermitian bool, kinds []string, shape func(p *problem, a *dense) *dense) *core.Matrix {
	b.members = nil
	for _, kind := range kinds {
		p := *b.problem
		p.kind = kind
		a := p.matrix(hermitian)
		if shape != nil {
			a = p.placed(shape(&p, a))
		}
		switch kind {
		case "units":
			a = generate(p.rows, p.cols, func(i, j int) complex128 { return a.at(i, j) * complex(math.Ldexp(1, -6*(i%3)-6*(j%3)), 0) })
		case "NaN":
			a.data[len(a.data)-1] = complex(math.NaN(), 0)
		case "infinite":
			a.data[0] = complex(math.Inf(-1), 0)
		}
		b.members = append(b.members, &member{problem: &p, a: a})
	}
	return b.stack(func(m *member) *dense { return m.a })
}

// stack uploads a matrix for each member, times its scale: by rows, or as the view of an adjoint.
func (b *batch) stack(of func(m *member) *dense) *core.Matrix {
	turned := b.random.IntN(2) == 0
	var data []byte
	var a *dense
	for _, m := range b.members {
		if a = of(m).shifted(m.shift); turned {
			a = a.adjoint()
		}
		data = append(data, a.encode(b.t)...)
	}
	all := core.FromBytes(b.scope, b.t, len(b.members)*a.rows, a.cols, data).Batched(len(b.members))
	if turned {
		return all.H()
	}
	return all
}

var sentinels = []error{core.ErrSingular, core.ErrIllConditioned, core.ErrNotFinite, core.ErrNotSymmetric, core.ErrNotPositiveDefinite}

func sentinelOf(err error) error {
	if at := slices.IndexFunc(sentinels, func(s error) bool { return errors.Is(err, s) }); at >= 0 {
		return sentinels[at]
	}
	return err
}

type batchOperation func(in ...*core.Matrix) ([]*core.Matrix, error)

func listed(x *core.Matrix, err error) ([]*core.Matrix, error) {
	if x == nil {
		return nil, err
	}
	return []*core.Matrix{x}, err
}

// run does the operation on the batch and on each member alone, and compares their errors. It calls
// check for each member that has an answer, with its results alone, which may be nil if it is nearly singular.
func (b *batch) run(op batchOperation, inputs []*core.Matrix, check func(m *member, alone []*core.Matrix)) {
	b.Helper()
	results, err := op(inputs...)
	failure, _ := errors.AsType[*linalg.BatchError](err)
	if results == nil || err != nil && failure == nil {
		b.Fatal(err)
	}
	for i, m := range b.members {
		m.cause, m.results = nil, nil
		if failure != nil && slices.Contains(failure.Members, i) {
			m.cause = failure.Causes[slices.Index(failure.Members, i)]
		}
		for _, r := range results {
			m.results = append(m.results, r.Member(i))
		}
		own := slices.Clone(inputs)
		for k, in := range own {
			if in.IsBatch() {
				own[k] = in.Member(i)
			}
		}
		b.Run(m.kind, func(t *testing.T) {
			m.T = t
			alone, err := op(own...)
			// Rounding decides whether a nearly singular matrix is refused, warned of, or neither.
			borderline := func(err error) bool {
				return !m.regular() && m.kind != "units" && m.kind != "zero" && m.a.finite() && !errors.Is(err, core.ErrNotSymmetric)
			}
			if want := sentinelOf(err); !errors.Is(m.cause, want) && (!borderline(want) || !borderline(m.cause)) {
				t.Fatalf("in the batch its error is %v, and alone %v", m.cause, err)
			}
			if m.cause == nil || errors.Is(m.cause, core.ErrIllConditioned) {
				check(m, alone)
				return
			}
			for _, r := range m.results {
				if slices.ContainsFunc(download(t, r).data, func(v complex128) bool { return !cmplx.IsNaN(v) && v != -1 }) {
					t.Errorf("it has failed with %v, and yet has values", m.cause)
				}
			}
		})
	}
}

func (a *dense) finite() bool {
	return !slices.ContainsFunc(a.data, func(v complex128) bool { return cmplx.IsNaN(v) || cmplx.IsInf(v) })
}

// solves checks the backward errors of a solve with the batch a.
func (b *batch) solves(a *core.Matrix, solve func(a, b *core.Matrix) (*core.Matrix, error)) {
	b.Helper()
	sides := map[*member]*dense{}
	right := b.stack(func(m *member) *dense {
		if sides[m] = random(b.random, b.t, b.rows, 2); m.a.finite() {
			sides[m] = m.a.times(random(b.random, b.t, b.cols, 2).shifted(-3)).shifted(m.shift).rounded(b.t).shifted(-m.shift)
		}
		return sides[m]
	})
	b.run(func(in ...*core.Matrix) ([]*core.Matrix, error) { return listed(solve(in[0], in[1])) }, []*core.Matrix{a, right}, func(m *member, _ []*core.Matrix) {
		if x := m.download(m.results[0], m.cols, 2, 0); m.cause == nil || x.norm() <= math.MaxFloat64 {
			m.small("A·x − b", m.a.times(x).minus(sides[m]), m.a.norm()*x.norm())
		}
	})
}

type factorizer func(a *core.Matrix) (*linalg.Factorization, error)

// factors checks the factors of the batch a, and its solves if the shape allows any.
func (b *batch) factors(a *core.Matrix, factor factorizer, solvable bool, check func(m *member, _ []*core.Matrix)) {
	b.Helper()
	b.run(func(in ...*core.Matrix) ([]*core.Matrix, error) {
		f, err := factor(in[0])
		if f == nil {
			return nil, err
		}
		return f.Factors(b.Context(), defaults)
	}, []*core.Matrix{a}, check)
	if solvable {
		b.solves(a, func(a, right *core.Matrix) (*core.Matrix, error) {
			f, err := factor(a)
			if f == nil {
				return nil, err
			}
			return f.Solve(b.Context(), right, defaults)
		})
	}
}

func TestBatchSolveAndInverse(t *testing.T) {
	eachBatch(t, true, func(b *batch) {
		b.solves(b.fill(false, batchKinds, nil), func(a, right *core.Matrix) (*core.Matrix, error) {
			return linalg.Solve(b.Context(), a, right, defaults)
		})
		// The inverse of a huge member would underflow.
		a := b.fill(false, slices.DeleteFunc(slices.Clone(batchKinds), func(kind string) bool { return kind == "huge" }), nil)
		b.run(func(in ...*core.Matrix) ([]*core.Matrix, error) {
			return listed(linalg.Inverse(b.Context(), in[0], defaults))
		}, []*core.Matrix{a},
			func(m *member, _ []*core.Matrix) {
				if x := m.download(m.results[0], m.rows, m.rows, -m.shift); m.cause == nil {
					m.small("A·A⁻¹ − I", m.a.times(x).minus(identity(m.rows)), m.a.norm()*x.norm())
				}
			})
	})
}

func TestBatchLU(t *testing.T) {
	eachBatch(t, false, func(b *batch) {
		factor := func(a *core.Matrix) (*linalg.Factorization, error) { return linalg.LU(b.Context(), a, defaults) }
		b.factors(b.fill(false, batchKinds, nil), factor, b.rows == b.cols, func(m *member, _ []*core.Matrix) { m.checkLU(m.a, m.results) })
	})
}

func TestBatchCholesky(t *testing.T) {
	eachBatch(t, true, func(b *batch) {
		a := b.fill(false, append([]string{"indefinite", "asymmetric"}, batchKinds...), func(p *problem, a *dense) *dense {
			switch a = p.positiveDefinite(a); p.kind {
			case "indefinite":
				a.data[len(a.data)-1] = -1
			case "asymmetric":
				a.data[p.rows-1] += complex(a.norm(), 0)
			}
			return a
		})
		factor := func(a *core.Matrix) (*linalg.Factorization, error) { return linalg.Cholesky(b.Context(), a, defaults) }
		b.factors(a, factor, true, func(m *member, _ []*core.Matrix) {
			if m.kind == "indefinite" {
				m.Error("an indefinite member was factored")
			}
			m.checkCholesky(m.a, m.results[0])
		})
	})
}

func TestBatchQR(t *testing.T) {
	eachBatch(t, false, func(b *batch) {
		factor := func(a *core.Matrix) (*linalg.Factorization, error) { return linalg.QR(b.Context(), a, defaults) }
		b.factors(b.fill(false, batchKinds, nil), factor, b.rows >= b.cols, func(m *member, _ []*core.Matrix) { m.checkQR(m.a, m.results) })
	})
}

func TestBatchEigh(t *testing.T) {
	eachBatch(t, true, func(b *batch) {
		a := b.fill(true, append([]string{"asymmetric"}, batchKinds...), func(p *problem, a *dense) *dense {
			if p.kind == "asymmetric" {
				a.data[p.rows-1] += complex(a.norm(), 0)
			}
			return a
		})
		for _, vectors := range []bool{true, false} {
			b.run(func(in ...*core.Matrix) ([]*core.Matrix, error) {
				return linalg.Eigh(b.Context(), in[0], vectors, defaults)
			}, []*core.Matrix{a},
				func(m *member, alone []*core.Matrix) {
					if vectors {
						m.checkEigenpairs(m.a, m.results)
					}
					m.sameValues(alone[0])
				})
		}
	})
}

// sameValues compares the first result, a column of values, with the one that the member has alone.
func (m *member) sameValues(alone *core.Matrix) {
	m.Helper()
	k := min(m.rows, m.cols)
	for i, v := range m.download(m.results[0], k, 1, m.shift).minus(m.download(alone, k, 1, m.shift)).data {
		m.small(fmt.Sprintf("the change in value %d", i), &dense{1, 1, []complex128{v}}, m.a.norm()+m.a.adjoint().norm())
	}
}

func TestBatchSVD(t *testing.T) {
	eachBatch(t, false, func(b *batch) {
		a := b.fill(false, batchKinds, nil)
		for _, vectors := range []bool{true, false} {
			b.run(func(in ...*core.Matrix) ([]*core.Matrix, error) {
				return linalg.SVD(b.Context(), in[0], vectors, defaults)
			}, []*core.Matrix{a},
				func(m *member, alone []*core.Matrix) {
					if vectors {
						m.checkSingularTriplets(m.a, m.results)
					}
					m.sameValues(alone[0])
				})
		}
	})
}

// clearKinds have a rank, and singular values, that rounding cannot change much.
var clearKinds = []string{"repeated", "NaN", "deficient", "zero", "ones", "repeated"}

func TestBatchLstsqAndPinv(t *testing.T) {
	eachBatch(t, false, func(b *batch) {
		a, sides := b.fill(false, batchKinds, nil), map[*member]*dense{}
		right := b.stack(func(m *member) *dense {
			sides[m] = random(b.random, b.t, b.rows, 2).shifted(-3).rounded(b.t)
			return sides[m]
		})
		b.run(func(in ...*core.Matrix) ([]*core.Matrix, error) {
			x, _, err := linalg.Lstsq(b.Context(), in[0], in[1], defaults)
			return listed(x, err)
		}, []*core.Matrix{a, right}, func(m *member, alone []*core.Matrix) {
			x, side := m.download(m.results[0], m.cols, 2, 0), sides[m]
			m.small("Aᴴ·(A·x − b)", m.a.adjoint().times(m.a.times(x).minus(side)), m.a.adjoint().norm()*(m.a.norm()*x.norm()+side.norm()))
			if slices.Contains(clearKinds, m.kind) {
				m.small("the change in x", x.minus(m.download(alone[0], m.cols, 2, 0)), float64(m.rows)*(x.norm()+side.norm()))
			}
		})
		b.sameAsAlone(b.fill(false, clearKinds, nil), float64(b.rows), func(in ...*core.Matrix) ([]*core.Matrix, error) {
			return listed(linalg.Pinv(b.Context(), in[0], defaults))
		})
	})
}

// sameAsAlone compares the results with those of each member alone, for a problem with that condition number.
func (b *batch) sameAsAlone(a *core.Matrix, cond float64, op batchOperation) {
	b.Helper()
	b.run(op, []*core.Matrix{a}, func(m *member, alone []*core.Matrix) {
		for i, r := range alone {
			if got, want := download(m.T, m.results[i]), download(m.T, r); !slices.Equal(got.data, want.data) {
				m.small("the change in a result", got.minus(want), cond*want.norm())
			}
		}
	})
}

func TestBatchPowerAndExpm(t *testing.T) {
	eachBatch(t, true, func(b *batch) {
		for _, p := range []int{0, 5, -2} {
			b.sameAsAlone(b.fill(false, []string{"repeated", "NaN", "zero", "repeated"}, nil), 9, func(in ...*core.Matrix) ([]*core.Matrix, error) {
				return listed(linalg.Power(b.Context(), in[0], p, defaults))
			})
		}
		// The members need from no squarings to so many that they go alone.
		b.fill(false, []string{"random", "NaN", "zero", "hilbert", "repeated", "random", "ones"}, nil)
		a := b.stack(func(m *member) *dense {
			if m.kind == "ones" {
				return generate(m.rows, m.rows, func(i, j int) complex128 { return identity(m.rows).at(i, j) * -4096 })
			}
			return m.a.shifted(2*(slices.Index(b.members, m)%4) - 2)
		})
		b.sameAsAlone(a, 16, func(in ...*core.Matrix) ([]*core.Matrix, error) {
			return listed(linalg.Expm(b.Context(), in[0], defaults))
		})
	})
}

func TestBatchNumbers(t *testing.T) {
	eachBatch(t, true, func(b *batch) {
		// against is the twin for a batch, and for a plain matrix the function that it is the twin of.
		against := func(twin batchOperation, t driver.DType, numbers func(a *core.Matrix) ([]complex128, error)) batchOperation {
			return func(in ...*core.Matrix) (results []*core.Matrix, err error) {
				if in[0].IsBatch() {
					return twin(in...)
				}
				values, err := numbers(in[0])
				for _, v := range values {
					results = append(results, core.FromBytes(b.scope, t, 1, 1, (&dense{1, 1, []complex128{v}}).encode(t)))
				}
				return results, err
			}
		}
		ctx, a := b.Context(), b.fill(false, []string{"repeated", "NaN", "zero", "repeated"}, func(_ *problem, a *dense) *dense { return a })
		for _, logs := range []bool{false, true} {
			if !logs && b.rows > 20 { // where it underflows
				continue
			}
			b.sameAsAlone(a, 3, against(func(in ...*core.Matrix) ([]*core.Matrix, error) { return linalg.DetEach(ctx, in[0], logs, defaults) }, b.t,
				func(a *core.Matrix) ([]complex128, error) {
					d, err := linalg.Det(ctx, a, defaults)
					if sign, logAbs := d.Log(); logs {
						return []complex128{sign, complex(logAbs, 0)}, err
					}
					return []complex128{d.Value()}, err
				}))
		}
		b.sameAsAlone(a, 3, against(func(in ...*core.Matrix) ([]*core.Matrix, error) { return listed(linalg.CondEach(ctx, in[0], defaults)) }, b.t,
			func(a *core.Matrix) ([]complex128, error) {
				cond, err := linalg.Cond(ctx, a, defaults)
				return []complex128{complex(cond, 0)}, err
			}))
		b.run(against(func(in ...*core.Matrix) ([]*core.Matrix, error) {
			return listed(linalg.CondEstimateEach(ctx, in[0], defaults))
		}, b.t,
			func(a *core.Matrix) ([]complex128, error) {
				cond, err := linalg.CondEstimate(ctx, a, defaults)
				return []complex128{complex(cond, 0)}, err
			}), []*core.Matrix{a}, func(m *member, alone []*core.Matrix) {
			if got, estimate := real(download(m.T, m.results[0]).data[0]), real(download(m.T, alone[0]).data[0]); !(estimate <= 1.01*got && got <= 3*estimate) {
				m.Errorf("the condition number is %g, and its estimate alone %g", got, estimate)
			}
		})
		b.sameAsAlone(b.fill(false, clearKinds, nil), 0, against(func(in ...*core.Matrix) ([]*core.Matrix, error) {
			return listed(linalg.RankEach(ctx, in[0], defaults))
		}, driver.Int32, func(a *core.Matrix) ([]complex128, error) {
			rank, err := linalg.Rank(ctx, a, defaults)
			return []complex128{complex(float64(rank), 0)}, err
		}))
	})
}

func TestAPlainMatrixBesideABatch(t *testing.T) {
	eachBatch(t, true, func(b *batch) {
		ctx, plain := b.Context(), b.put(b.wellConditioned(b.rows, b.rows, true))
		many := b.fill(false, []string{"repeated", "NaN", "repeated"}, nil)
		solvers := []func(a, b *core.Matrix) (*core.Matrix, error){
			func(a, b *core.Matrix) (*core.Matrix, error) { return linalg.Solve(ctx, a, b, defaults) },
			func(a, b *core.Matrix) (*core.Matrix, error) {
				x, _, err := linalg.Lstsq(ctx, a, b, defaults)
				return x, err
			},
			func(a, b *core.Matrix) (*core.Matrix, error) {
				f, err := linalg.LU(ctx, a, defaults)
				if f == nil {
					return nil, err
				}
				return f.Solve(ctx, b, defaults)
			},
		}
		for _, solve := range solvers {
			b.sameAsAlone(many, 9, func(in ...*core.Matrix) ([]*core.Matrix, error) { return listed(solve(plain, in[0])) })
			b.sameAsAlone(many, 9, func(in ...*core.Matrix) ([]*core.Matrix, error) { return listed(solve(in[0], plain)) })
		}
	})
}

// everyOperation returns each operation that takes a batch, for square members.
func everyOperation(t *testing.T) map[string]func(a *core.Matrix) ([]*core.Matrix, error) {
	ctx := t.Context()
	ops := map[string]func(a *core.Matrix) ([]*core.Matrix, error){
		"Solve": func(a *core.Matrix) ([]*core.Matrix, error) { return listed(linalg.Solve(ctx, a, a, defaults)) },
		"no sides": func(a *core.Matrix) ([]*core.Matrix, error) {
			return listed(linalg.Solve(ctx, a, a.ColRange(0, 0), defaults))
		},
		"Power":        func(a *core.Matrix) ([]*core.Matrix, error) { return listed(linalg.Power(ctx, a, -2, defaults)) },
		"Inverse":      func(a *core.Matrix) ([]*core.Matrix, error) { return listed(linalg.Inverse(ctx, a, defaults)) },
		"Pinv":         func(a *core.Matrix) ([]*core.Matrix, error) { return listed(linalg.Pinv(ctx, a, defaults)) },
		"Expm":         func(a *core.Matrix) ([]*core.Matrix, error) { return listed(linalg.Expm(ctx, a, defaults)) },
		"Rank":         func(a *core.Matrix) ([]*core.Matrix, error) { return listed(linalg.RankEach(ctx, a, defaults)) },
		"Cond":         func(a *core.Matrix) ([]*core.Matrix, error) { return listed(linalg.CondEach(ctx, a, defaults)) },
		"CondEstimate": func(a *core.Matrix) ([]*core.Matrix, error) { return listed(linalg.CondEstimateEach(ctx, a, defaults)) },
		"Det":          func(a *core.Matrix) ([]*core.Matrix, error) { return linalg.DetEach(ctx, a, false, defaults) },
		"Eigh":         func(a *core.Matrix) ([]*core.Matrix, error) { return linalg.Eigh(ctx, a, true, defaults) },
		"SVD":          func(a *core.Matrix) ([]*core.Matrix, error) { return linalg.SVD(ctx, a, true, defaults) },
		"Lstsq": func(a *core.Matrix) ([]*core.Matrix, error) {
			x, _, err := linalg.Lstsq(ctx, a, a, defaults)
			return listed(x, err)
		},
	}
	for name, factor := range map[string]func(ctx context.Context, m *core.Matrix, o linalg.Options) (*linalg.Factorization, error){
		"LU": linalg.LU, "Cholesky": linalg.Cholesky, "QR": linalg.QR,
	} {
		ops[name] = func(a *core.Matrix) ([]*core.Matrix, error) {
			f, err := factor(ctx, a, defaults)
			if err != nil {
				return nil, err
			}
			factors, err := f.Factors(ctx, defaults)
			x, solveErr := f.Solve(ctx, a, defaults)
			return append(factors, x), errors.Join(err, solveErr)
		}
	}
	return ops
}

// The members of a large batch are those of a small one over and over.
func TestCountsOfABatch(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		const period = 3
		many := 65535 + period
		if p.sampled() || runtime.GOOS == "js" && !drivertest.Full() {
			many = 70 * period
		}
		var members []byte
		for range period {
			members = append(members, p.wellConditioned(2, 2, true).encode(p.t)...)
		}
		all := core.FromBytes(p.scope, p.t, 2*many, 2, slices.Repeat(members, many/period)).Batched(many)
		for name, op := range everyOperation(p.T) {
			few, err := op(all.Members(0, period))
			p.must(err)
			for _, a := range []*core.Matrix{all.Members(0, 0), all.Members(0, 1), all, all.Members(0, 2).Block(0, 0, 0, 0)} {
				results, err := op(a)
				p.must(err)
				for i, r := range results {
					if !r.IsBatch() || r.Count() != a.Count() {
						p.Fatalf("%s of a %v gave a %v", name, a, r)
					}
					if got, want := download(p.T, r.Stacked()), download(p.T, few[i].Stacked()); a.Count() == many {
						p.near(name, got, &dense{got.rows, got.cols, slices.Repeat(want.data, many/period)}, 60*p.t.Epsilon()*(1+want.norm()))
					}
				}
			}
		}
	})
}

func TestASingularMemberIsNamedAndNaN(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		x, err := linalg.Solve(p.Context(), p.put(matrixOf(2, 1, 1, 1, 0, 0, 2, 0, 0, 4)).Batched(2), p.put(ones(2)), defaults)
		failure, _ := errors.AsType[*linalg.BatchError](err)
		if failure == nil || !slices.Equal(failure.Members, []int{0}) || !errors.Is(err, core.ErrSingular) || !strings.Contains(err.Error(), "member 0 is singular") {
			p.Fatalf("the error is %v", err)
		}
		if got := download(p.T, x.Stacked()).data; !cmplx.IsNaN(got[0]) || !cmplx.IsNaN(got[1]) || got[2] != 0.5 || got[3] != 0.25 {
			p.Errorf("x is %v", got)
		}
	})
}

func TestMembersWithASideOfOne(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		eigh, err := linalg.Eigh(p.Context(), p.put(matrixOf(1, 1, 1, 2)).Batched(2), true, defaults)
		p.must(err)
		p.near("the eigenvalues", download(p.T, eigh[0].Stacked()), matrixOf(1, 1, 1, 2), 0)
		svd, err := linalg.SVD(p.Context(), p.put(matrixOf(2, 1, 0, 1, 2, 3)).Batched(2), true, defaults)
		p.must(err)
		p.near("the singular values", download(p.T, svd[0].Stacked()), matrixOf(1, 1, 1, math.Sqrt(13)), 8*p.t.Epsilon())
	})
}

func TestASmallSolveIsOneWait(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		a, b := p.put(p.wellConditioned(8, 8, false)), p.put(ones(8))
		if info := a.Device().Info(); info.Kind == driver.CPU || p.t.IsComplex() && info.Emulates(p.t) {
			return
		}
		a.Device().ClearProfile()
		p.get(linalg.Solve(p.Context(), a, b, defaults))
		profile := a.Device().Profile()
		solve := profile.Operations[slices.IndexFunc(profile.Operations, func(op core.OperationProfile) bool { return op.Name == "Solve" })]
		if waits := profile.Waits - 1; solve.Launches > 3 || waits > 1 { // One wait was for the test's own read.
			p.Errorf("the solve took %d launches and %d waits", solve.Launches, waits)
		}
	})
}

func TestWhatABatchIsRefused(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		ctx, a := p.Context(), p.put(matrixOf(1, 1, 1, 2, 3)).Batched(3)
		f, err := linalg.LU(ctx, a, defaults)
		p.must(err)
		second := func(_ any, err error) error { return err }
		for _, c := range []struct {
			want string
			err  error
		}{
			{"DetEach or LogDetEach", second(linalg.Det(ctx, a, defaults))},
			{"DetEach or LogDetEach", second(f.Det())},
			{"use RankEach", second(linalg.Rank(ctx, a, defaults))},
			{"use CondEach", second(linalg.Cond(ctx, a, defaults))},
			{"use CondEstimateEach", second(linalg.CondEstimate(ctx, a, defaults))},
			{"use CondEstimateEach", second(f.CondEstimate(ctx, defaults))},
			{"batches of 3 and 2 members", second(linalg.Solve(ctx, a, a.Members(0, 2), defaults))},
			{"batches of 3 and 1 members", second(f.Solve(ctx, a.Members(0, 1), defaults))},
		} {
			if !errors.Is(c.err, core.ErrShape) || !strings.Contains(c.err.Error(), c.want) {
				p.Errorf("the error is %v, and should say %q", c.err, c.want)
			}
		}
	})
}

// Scaling the rows of Vandermonde's matrix first would lose most of its digits.
func TestAMemberWithUnevenColumns(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		nodes := []float64{1, 10, 20, 30, 40, 50}
		if p.t.Real() == driver.Float64 {
			nodes = []float64{1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121}
		}
		n, logDet := len(nodes), 0.0
		for i := range n {
			for k := range i {
				logDet += math.Log(nodes[i] - nodes[k])
			}
		}
		a := p.put(generate(n, n, func(i, j int) complex128 { return complex(math.Pow(nodes[i], float64(n-1-j)), 0) })).Batched(1)
		b := p.put(generate(n, 1, func(i, _ int) complex128 { return complex(nodes[i]+1, 0) }))
		// Half the digits can be had, less a few.
		tolerance := math.Sqrt(p.t.Epsilon()) * 16
		x, err := linalg.Solve(p.Context(), a, b, defaults)
		p.must(err)
		p.near("the last coefficients", download(p.T, x.Member(0).RowRange(n-2, n)), ones(2), tolerance)
		logs, err := linalg.DetEach(p.Context(), a, true, defaults)
		p.must(err)
		p.near("the determinant's logarithm", download(p.T, logs[1].Member(0)), matrixOf(1, 1, logDet), tolerance)
	})
}

func TestASingularMemberHasADeterminantOfZero(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		dets, err := linalg.DetEach(p.Context(), p.put(matrixOf(2, 1, 1, 2, 3, 6, 3, 3, 1, 1)).Batched(2), false, defaults)
		p.must(err)
		for i := range 2 {
			alone, err := linalg.Det(p.Context(), p.put(matrixOf(2, 1, [][]float64{{1, 2, 3, 6}, {3, 3, 1, 1}}[i]...)), defaults)
			p.must(err)
			if got := download(p.T, dets[0].Member(i)).data[0]; alone.Value() == 0 && got != 0 && p.t.Real() == driver.Float64 {
				p.Errorf("the determinant of member %d is %v, and alone 0", i, got)
			}
		}
	})
}

func TestEigenvaluesOfASmallBlockBesideALargeOne(t *testing.T) {
	eachType(t, 1, func(p *problem) {
		a := p.put(matrixOf(3, 1, 1e8, 0, 0, 0, 2, 1, 0, 1, 2))
		for _, m := range []*core.Matrix{a, a.Batched(1)} {
			results, err := linalg.Eigh(p.Context(), m, false, defaults)
			p.must(err)
			p.near("the small values", download(p.T, results[0].Stacked().RowRange(0, 2)), matrixOf(1, 1, 1, 3), 16*p.t.Epsilon())
		}
	})
}
