package sparse

import (
	"cmp"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/sparse"
)

// Option adjusts an operation. One that has no use for it passes it over.
type Option struct{ apply func(*settings) }

type settings = sparse.Options

func gather(opts []Option) (s settings) {
	for _, o := range opts {
		if o.apply != nil {
			o.apply(&s)
		}
	}
	return s
}

// Tolerance sets the relative residual ‖b − a·x‖/‖b‖ that counts as solved. [LSMR] and [Eigsh] say
// what else it means to them.
//
// The default is 10⁻⁸, or 10⁻⁴ in float32 and complex64. Where the rounding of x alone leaves more,
// ε·‖a‖·‖x‖/‖b‖, the default allows that too, up to 100 times as much. A tolerance that is set is strict.
func Tolerance(relative float64) Option { return Option{func(s *settings) { s.Tolerance = &relative }} }

// MaxSteps bounds the steps for each column of b: by default 10·n + 1000 for n unknowns. A step
// has one product, or two in [BiCGStab] and [LSMR].
func MaxSteps(count int) Option { return Option{func(s *settings) { s.MaxSteps = refuseZero(count) }} }

// Restart sets the steps after which [GMRES] starts again: by default 30. It keeps a vector for each.
func Restart(steps int) Option { return Option{func(s *settings) { s.Restart = refuseZero(steps) }} }

// refuseZero keeps a count of 0 from meaning the default.
func refuseZero(count int) int { return cmp.Or(count, -1) }

// Guess makes a solver start from x, in place of zeros, unless x is nil. For [Eigsh], x has up to
// k columns that are near the wanted eigenvectors.
func Guess[T Number](x *tilemat.Matrix[T]) Option {
	return Option{func(s *settings) { s.Guess = (*core.Matrix)(x) }}
}

// Preconditioner gives an operator that multiplies by an approximate inverse of the matrix. That of
// [CG] must be positive definite. By default [CG], [GMRES] and [BiCGStab] use Jacobi's, the inverse
// of the diagonal, unless the matrix is a [Function]. The last two go on without it if it gets them nowhere.
func Preconditioner[T Number](inverse Operator[T]) Option {
	return Option{func(s *settings) { s.Preconditioner = untypedOperator(inverse) }}
}

// NoPreconditioner leaves Jacobi's preconditioner out.
func NoPreconditioner() Option {
	return Option{func(s *settings) { s.Preconditioner, s.NoPreconditioner = nil, true }}
}

// Smallest makes [Eigsh] find the lowest eigenvalues, in place of the highest.
func Smallest() Option { return Option{func(s *settings) { s.Smallest = true }} }

// Progress has report called, on the caller's goroutine, with a rising estimate of the
// fraction of the work that is done. The last call, unless the solver fails, is with 1.
func Progress(report func(fraction float64)) Option {
	return Option{func(s *settings) { s.Progress = report }}
}

// Stats tells how a solver ended. Later versions may add fields.
type Stats struct {
	// Steps counts those for all the columns of b.
	Steps int
	// Residual is the largest ‖b − a·x‖/‖b‖ of a column, or for [Eigsh] the largest ‖a·v − λ·v‖/‖a‖.
	Residual float64
}

// Report makes a solver fill stats whenever it returns a result.
func Report(stats *Stats) Option {
	return Option{func(s *settings) { s.Stats = (*sparse.Stats)(stats) }}
}
