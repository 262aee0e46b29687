package tilemat

import "github.com/tilemat/tilemat/internal/core"

// Scope owns the matrices that are made in it or from its matrices, and frees
// them when it closes. A result of matrices from several scopes belongs to the
// one made last. It is safe for concurrent use.
type Scope core.Scope

func (s *Scope) core() *core.Scope { return (*core.Scope)(s) }

// Place is where a constructor makes a matrix: on a *[Device], or in a *[Scope].
type Place interface{ place() core.Place }

func (d *Device) place() core.Place { return d.core() }
func (s *Scope) place() core.Place  { return s.core() }

// untyped returns p, or for nil a place where every operation fails.
func untyped(p Place) core.Place {
	if p == nil {
		return (*core.Device)(nil)
	}
	return p.place()
}

// AnyMatrix is a *[Matrix] of any element type. [Scope.Keep] takes a sparse matrix too.
type AnyMatrix interface{ core() *core.Matrix }

// sparseMatrix is the Matrix of package sparse. It embeds the AnyMatrix that holds its values,
// which a nil one, without a device, does not have.
type sparseMatrix interface {
	Entries() int
	Device() *Device
}

// NewScope returns an empty scope on the device.
func (d *Device) NewScope() *Scope { return (*Scope)(d.core().NewScope()) }

// NewScope returns an empty scope that hands what it keeps to s.
func (s *Scope) NewScope() *Scope { return (*Scope)(s.core().NewScope()) }

// Keep lets matrices that s owns outlive it.
func (s *Scope) Keep(matrices ...AnyMatrix) {
	for _, m := range matrices {
		if a, sparse := m.(sparseMatrix); m != nil && (!sparse || a.Device() != nil) {
			s.core().Keep(m.core())
		}
	}
}

// Close frees all that s owns. A second Close does nothing.
func (s *Scope) Close() { s.core().Close() }

// In returns a second handle on m that belongs to s, as will all that is made from it.
func (m *Matrix[T]) In(s *Scope) *Matrix[T] { return typed[T](m.core().In(s.core())) }
