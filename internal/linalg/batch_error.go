package linalg

import (
	"slices"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
)

// BatchError names the members of a batch that have failed, or have a warning.
type BatchError struct {
	// Members ascend. Causes has the sentinel for each.
	Members []int
	Causes  []error
	Message string
}

// The verdicts that only the host gives.
const (
	notConverged = driver.NotSymmetric + 1 + iota
	outOfRange
)

// causes has the sentinel for each verdict that has one.
var causes = [...]error{
	driver.IllConditioned: core.ErrIllConditioned,
	driver.NotFinite:      core.ErrNotFinite,
	driver.Singular:       core.ErrSingular,
	driver.NotDefinite:    core.ErrNotPositiveDefinite,
	driver.NotSymmetric:   core.ErrNotSymmetric,
	notConverged:          core.ErrNoConvergence,
	outOfRange:            core.ErrNotFinite,
}

var descriptions = [...]string{
	driver.IllConditioned: "is ill-conditioned, so its result may have no correct digit",
	driver.NotFinite:      "holds NaN or an infinity, or its result overflows",
	driver.Singular:       "is singular",
	driver.NotDefinite:    "is not positive definite",
	driver.NotSymmetric:   "is not symmetric or Hermitian",
	notConverged:          "has eigenvalues that do not converge",
	outOfRange:            "has a result that overflows",
}

// newBatchError returns nil if all count members are solved.
func newBatchError(operation string, count int, v verdicts) error {
	const mostNamed = 5
	e := &BatchError{Members: v.members(func(v driver.Verdict) bool { return causes[v] != nil })}
	if len(e.Members) == 0 {
		return nil
	}
	e.Causes = make([]error, len(e.Members))
	for i, member := range e.Members {
		e.Causes[i] = causes[v[member]]
	}
	// The members that have no result are named first.
	named := v.members(hasFailed)
	named = append(named[:min(len(named), mostNamed)], v.members(driver.Verdict.HasAnswer)...)
	named = named[:min(len(named), mostNamed)]
	e.Message = driver.Sprintf("%s: in a batch of %d", operation, count)
	separator := ","
	for _, member := range named {
		e.Message += driver.Sprintf("%s member %d %s", separator, member, descriptions[v[member]])
		separator = ";"
	}
	if more := len(e.Members) - len(named); more > 0 {
		e.Message += driver.Sprintf("; and %d more", more)
	}
	return e
}

func (e *BatchError) Error() string { return e.Message }

// Is reports whether target is the cause for any member.
func (e *BatchError) Is(target error) bool { return slices.Contains(e.Causes, target) }
