package core

import (
	"context"
	"encoding/binary"
	"math"
	"slices"
	"sync/atomic"

	"github.com/tilemat/tilemat/internal/driver"
)

// An indexCheck is the verdict, left on the device, on a matrix of indices.
// Whatever is computed from those indices carries it, and a read looks it up.
//
// Its word holds a bad index plus 2³¹. As 0 is never bad, the least Int32 means
// that all are good, and the greater of two words stands for both.
type indexCheck struct {
	// store holds the word. Every list that names the check holds a reference to it.
	store *storage
	// name and limit are for the message; a limit of 0 is not known.
	name  string
	limit int
	// passed is set once a read has seen that all indices are good.
	passed atomic.Bool
}

// maxChecks is the most checks that storage carries before they are merged.
const maxChecks = 16

func (k *indexCheck) word() driver.Operand { return driver.Dense(k.store.buf, driver.Int32, 1, 1) }

// newCheck makes a check of word, a scratch buffer.
func (c *Call) newCheck(word driver.Operand, name string, limit int) *indexCheck {
	store := &c.scratch[c.scratchIndex(word.Buf)].storage
	store.refs.Add(1)
	store.watch()
	return &indexCheck{store: store, name: name, limit: limit}
}

// checkIndices has reads of the call's results fail unless 0 ≤ index < limit.
func (c *Call) checkIndices(index driver.Operand, limit int) {
	if index.Rows == 0 || index.Cols == 0 {
		return
	}
	if limit == 0 {
		c.Failf(ErrIndex, "every index is out of range, as there is nothing to choose from")
	}
	verdicts := viewNode(index).derive(driver.Int32, func(e *driver.Expr, i, _, _ driver.Value) driver.Value {
		zero := e.Int(0)
		good := e.Apply(driver.Mul, e.Apply(driver.LessEqual, zero, i), e.Apply(driver.Less, i, e.Int(limit)))
		return e.Apply(driver.Add, e.Apply(driver.Select, good, zero, i), e.Int(math.MinInt32))
	})
	if word := c.reduce(verdicts, driver.Int32, driver.Max, driver.All, false); c.OK() {
		c.checks = append(c.checks, c.newCheck(word, c.name, limit))
	}
}

// inherit makes the call depend on the checks that s carries.
func (c *Call) inherit(s *storage) {
	if s == nil || s.checks.Load() == nil {
		return
	}
	s.dev.checksMu.Lock()
	defer s.dev.checksMu.Unlock()
	if list := s.checks.Load(); list != nil {
		for _, k := range *list {
			if !k.passed.Load() && !slices.Contains(c.checks, k) {
				k.store.refs.Add(1)
				c.checks = append(c.checks, k)
			}
		}
	}
}

// handOnChecks leaves the call's checks with all that it wrote.
func (c *Call) handOnChecks() {
	checked := len(c.checks) > 0
	for _, t := range c.targets {
		checked = checked || t.store.checks.Load() != nil
	}
	if !checked {
		return
	}
	// Calls that write different parts of one storage must not drop each other's checks.
	c.dev.handOnMu.Lock()
	defer c.dev.handOnMu.Unlock()
	for _, t := range c.targets {
		if !t.replaced {
			c.inherit(t.store)
		}
	}
	if len(c.checks) > maxChecks {
		c.mergeChecks()
	}
	for _, t := range c.targets {
		if len(c.checks) > 0 || t.store.checks.Load() != nil {
			c.dev.setChecks(t.store, c.checks)
		}
	}
}

// mergeChecks replaces the call's checks by one. If the device fails, they stay as they are.
func (c *Call) mergeChecks() {
	word := c.Clone(c.checks[0].word())
	name, limit := c.checks[0].name, c.checks[0].limit
	for _, k := range c.checks[1:] {
		c.assign(word, viewNode(word).derive(driver.Int32, opcode(driver.Maximum), viewNode(k.word())))
		if k.name != name {
			name = "an earlier operation"
		}
		if k.limit != limit {
			limit = 0
		}
	}
	if !c.OK() {
		return
	}
	for _, k := range c.checks {
		k.store.release()
	}
	c.checks = append(emptied(c.checks), c.newCheck(word, name, limit))
}

func (d *Device) setChecks(s *storage, checks []*indexCheck) {
	var list *[]*indexCheck
	if len(checks) > 0 {
		list = new(slices.Clone(checks))
	}
	for _, k := range checks {
		k.store.refs.Add(1)
	}
	d.checksMu.Lock()
	old := s.checks.Swap(list)
	d.checksMu.Unlock()
	if old != nil {
		for _, k := range *old {
			k.store.release()
		}
	}
}

// verify waits for the call's checks, and fails it if one found a bad index.
func (c *Call) verify(ctx context.Context) {
	for _, k := range c.checks {
		if !c.OK() || k.passed.Load() {
			continue
		}
		var word [4]byte
		c.Fail(c.dev.drv.Read(ctx, k.store.buf, 0, word[:]))
		switch index := int32(binary.LittleEndian.Uint32(word[:]) ^ 1<<31); {
		case !c.OK():
		case index == 0:
			k.passed.Store(true)
		case k.limit == 0:
			c.pass(driver.Errorf(ErrIndex, "%s: index %d is out of range", k.name, index))
		default:
			c.pass(driver.Errorf(ErrIndex, "%s: index %d is out of range [0, %d)", k.name, index, k.limit))
		}
	}
}
