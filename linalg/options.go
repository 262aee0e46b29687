package linalg

import "github.com/tilemat/tilemat/internal/linalg"

// Option adjusts an operation. One that has no use for it passes it over.
type Option struct{ apply func(*settings) }

type settings struct {
	linalg.Options
	rank *int
}

// Progress has report called, on the caller's goroutine, with a rising estimate
// of the fraction of the work that is done. The last call, unless the operation
// fails, is with 1.
func Progress(report func(fraction float64)) Option {
	return Option{func(s *settings) { s.Progress = report }}
}

// Tolerance makes [Rank], [NullSpace], [Pinv] and [Lstsq] count as 0 the singular values that
// are at most this fraction of the largest. In [TruncatedSVD] it bounds the residuals.
func Tolerance(fraction float64) Option {
	return Option{func(s *settings) { s.Tolerance = &fraction }}
}

// ReportRank makes [Lstsq] store the rank that it found. A batch has no one rank: see [RankEach].
func ReportRank(rank *int) Option { return Option{func(s *settings) { s.rank = rank }} }

// FullMatrices makes the u and v of [SVD], and the q of [QR] and [PivotedQR], square. The columns
// that it adds are an orthonormal basis of all that the thin ones leave out.
func FullMatrices() Option { return Option{func(s *settings) { s.Full = true }} }

// IndexRange makes [Eigh], [EighValues] and [EighGeneralized] give only the values, and their
// vectors, from position start up to but not including end. The least value is at position 0.
func IndexRange(start, end int) Option {
	return Option{func(s *settings) { s.Range = &[2]int{start, end} }}
}

// Seed chooses the random start of [TruncatedSVD]. The default is 0.
func Seed(seed uint64) Option { return Option{func(s *settings) { s.Seed = seed }} }

// LowerTriangle makes [Cholesky], [Eigh], [EighValues] and [EighGeneralized] read only the diagonal
// and what is below it. The rest of the matrix may hold anything, even NaN, and
// so may the imaginary parts of the diagonal. [SolveTriangular] takes the rest as 0,
// and the diagonal as it is.
func LowerTriangle() Option { return Option{func(s *settings) { s.Triangle = linalg.LowerTriangle }} }

// UpperTriangle is [LowerTriangle] for the diagonal and what is above it.
func UpperTriangle() Option { return Option{func(s *settings) { s.Triangle = linalg.UpperTriangle }} }

func gather(opts []Option) settings {
	if len(opts) == 0 {
		return settings{} // s would be allocated
	}
	var s settings
	for _, o := range opts {
		if o.apply != nil {
			o.apply(&s)
		}
	}
	return s
}

func options(opts []Option) linalg.Options { return gather(opts).Options }
