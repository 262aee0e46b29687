package core

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Scope owns the matrices that are made in it, or from its matrices.
type Scope struct {
	dev    *Device
	parent *Scope
	// serial orders scopes by age. A result belongs to the youngest of its arguments'.
	serial uint64

	mu     sync.Mutex
	closed atomic.Bool
	owned  []*Matrix
}

var scopeSerial atomic.Uint64

// NewScope returns an empty scope.
func (d *Device) NewScope() *Scope { return &Scope{dev: d, serial: scopeSerial.Add(1)} }

// NewScope returns an empty scope that hands what it keeps to s.
func (s *Scope) NewScope() *Scope {
	inner := s.Device().NewScope()
	inner.parent = s
	return inner
}

// Device returns the device on which the scope makes matrices.
func (s *Scope) Device() *Device {
	if s == nil {
		return nil
	}
	return s.dev
}

// Begin starts an operation whose results belong to s.
func (s *Scope) Begin(name string) *Call {
	c := s.Device().Begin(name)
	c.scope = s
	if s != nil && s.closed.Load() {
		c.Failf(ErrFreed, "the scope is closed")
	}
	return c
}

// Adopt makes s the owner of m, in place of any other. A nil s leaves m unowned,
// and a closed one frees it.
func (s *Scope) Adopt(m *Matrix) {
	if m == nil || m.node == nil || m.scope.Swap(s) == s || s == nil {
		return
	}
	s.mu.Lock()
	closed := s.closed.Load()
	if !closed {
		if len(s.owned) == cap(s.owned) { // a long-lived scope must not grow with what has left it
			s.owned = slices.DeleteFunc(s.owned, func(o *Matrix) bool { return o.freed.Load() || o.scope.Load() != s })
			s.owned = slices.Grow(s.owned, len(s.owned)+8)
		}
		s.owned = append(s.owned, m)
	}
	s.mu.Unlock()
	if closed {
		m.Free()
	}
}

// Keep lets m outlive s, if s owns it: it passes to the nearest open scope around s.
func (s *Scope) Keep(m *Matrix) {
	if s == nil || m == nil || m.scope.Load() != s {
		return
	}
	heir := s.parent
	for heir != nil && heir.closed.Load() {
		heir = heir.parent
	}
	heir.Adopt(m)
}

// Close frees all that s owns. A second Close does nothing.
func (s *Scope) Close() {
	if s == nil {
		return
	}
	s.mu.Lock()
	owned := s.owned
	s.owned = nil
	s.closed.Store(true)
	s.mu.Unlock()
	for _, m := range owned {
		if m.scope.Load() == s {
			m.Free()
		}
	}
}

// In returns a second handle on m that belongs to s.
func (m *Matrix) In(s *Scope) *Matrix {
	c := s.Begin("In")
	n := c.pinBatch(m)
	c.scope = s
	return c.handle(n, m.IsLinked())
}
