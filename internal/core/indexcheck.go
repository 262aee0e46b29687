package core

import (
	"context"
	"encoding/binary"
	"math"
	"sync/atomic"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/pending"
)

// Indices that lie on the device, as those of GatherRows do, cannot be checked
// without waiting. So a kernel checks them, and its answer follows the results by
// the rules of package pending. A Call
//
//   - joins the lists of the storage that it reads (inheritIndexChecks),
//   - leaves its list with the storage that it writes (propagateIndexChecks),
//   - and waits for its list when it reads to the host (awaitIndexChecks).

// indexChecks lists the index checks that something depends on and that no read
// has answered yet. A list holds one reference to the storage of each of its checks.
type indexChecks = pending.Errors[*indexCheck]

// An indexCheck is the pending.Check of one matrix of indices.
type indexCheck struct {
	// store holds one Int32, which a kernel writes and Wait reads: an index that is
	// out of range, or 0 if there is none, as 0 is in every range. It is stored plus
	// 2³¹, wrapping around, which makes "none" the least Int32. So a maximum finds a
	// bad index, both among the elements and among several checks.
	store *storage
	// name and limit are the operation and the end of the range, for the message.
	// The limit is 0 where merged checks had different ones.
	name  string
	limit int
	// result is nil until a read has fetched the answer.
	result atomic.Pointer[error]
}

// maxChecks is the most checks that storage carries before they are merged.
const maxChecks = 16

// Poll implements pending.Check.
func (k *indexCheck) Poll() (rest *indexCheck, open bool, err error) {
	if result := k.result.Load(); result != nil {
		return nil, false, *result
	}
	return k, true, nil
}

// Wait implements pending.Check.
func (k *indexCheck) Wait(ctx context.Context) error {
	if k.result.Load() != nil {
		return nil
	}
	var word [4]byte
	if err := k.store.dev.drv.Read(ctx, k.store.buf, 0, word[:]); err != nil {
		return err
	}
	var result error
	switch index := int32(binary.LittleEndian.Uint32(word[:]) ^ 1<<31); {
	case index == 0:
	case k.limit == 0:
		result = driver.Errorf(ErrIndex, "%s: index %d is out of range", k.name, index)
	default:
		result = driver.Errorf(ErrIndex, "%s: index %d is out of range [0, %d)", k.name, index, k.limit)
	}
	k.result.Store(&result)
	return nil
}

// Merge implements pending.Check. Two different checks take a launch to merge,
// which is left to mergeChecks.
func (k *indexCheck) Merge(other *indexCheck) (*indexCheck, bool) { return k, k == other }

func (k *indexCheck) word() driver.Operand { return driver.Dense(k.store.buf, driver.Int32, 1, 1) }

// addCheck adds to the call's list the check whose answer is in word, a scratch buffer.
func (c *Call) addCheck(word driver.Operand, name string, limit int) {
	store := &c.scratch[c.scratchIndex(word.Buf)].storage
	store.refs.Add(1)
	store.addCleanup()
	c.pending.Add(&indexCheck{store: store, name: name, limit: limit})
}

// joinChecks is dst.Join(src), and takes a reference for each check that dst gains.
func joinChecks(dst, src *indexChecks) {
	had := len(dst.Checks())
	dst.Join(src)
	for _, k := range dst.Checks()[had:] {
		k.store.refs.Add(1)
	}
}

// releaseChecks empties a list, and drops its references.
func releaseChecks(list *indexChecks) {
	for _, k := range list.Checks() {
		k.store.release()
	}
	list.Reset()
}

// checkIndices has reads of the call's results fail unless 0 ≤ index < limit.
func (c *Call) checkIndices(index driver.Operand, limit int) {
	if index.Rows == 0 || index.Cols == 0 || c.noMembers() {
		return
	}
	if limit == 0 {
		c.Failf(ErrIndex, "every index is out of range, as there is nothing to choose from")
	}
	answers := viewNode(index).derive(driver.Int32, func(e *driver.Expr, i, _, _ driver.Value) driver.Value {
		zero := e.Int(0)
		good := e.Apply(driver.Mul, e.Apply(driver.LessEqual, zero, i), e.Apply(driver.Less, i, e.Int(limit)))
		return e.Apply(driver.Add, e.Apply(driver.Select, good, zero, i), e.Int(math.MinInt32))
	})
	if word := c.acrossMembers(driver.Max, c.reduce(answers, driver.Int32, driver.Max, driver.All, false)); c.OK() {
		c.addCheck(word, c.name, limit)
	}
}

// inheritIndexChecks makes the call depend on all that the contents of s do.
func (c *Call) inheritIndexChecks(s *storage) {
	if s == nil || s.pending.Load() == nil {
		return
	}
	s.dev.pendingMu.Lock()
	defer s.dev.pendingMu.Unlock()
	if list := s.pending.Load(); list != nil {
		joinChecks(&c.pending, list)
	}
}

// propagateIndexChecks makes all that the call wrote depend on the call's list. Storage
// that it wrote only in part keeps its own checks too.
func (c *Call) propagateIndexChecks() {
	needed := !c.pending.Empty()
	for _, t := range c.targets {
		needed = needed || t.store.pending.Load() != nil
	}
	if !needed {
		return
	}
	// Calls that write different parts of one storage must not drop each other's checks.
	c.dev.propagateMu.Lock()
	defer c.dev.propagateMu.Unlock()
	for _, t := range c.targets {
		if !t.replaced {
			c.inheritIndexChecks(t.store)
		}
	}
	if len(c.pending.Checks()) > maxChecks {
		c.mergeChecks()
	}
	for _, t := range c.targets {
		var list *indexChecks
		if !c.pending.Empty() {
			list = new(indexChecks)
			joinChecks(list, &c.pending)
		}
		t.store.setPending(list)
	}
}

// mergeChecks replaces the call's checks by one. If the device fails, they stay as they are.
func (c *Call) mergeChecks() {
	checks := c.pending.Checks()
	word := c.Clone(checks[0].word())
	name, limit := checks[0].name, checks[0].limit
	for _, k := range checks[1:] {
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
	known := c.pending.Known()
	releaseChecks(&c.pending)
	c.pending.Fail(known)
	c.addCheck(word, name, limit)
}

// setPending replaces the list of s by another, which may be nil.
func (s *storage) setPending(list *indexChecks) {
	s.dev.pendingMu.Lock()
	old := s.pending.Swap(list)
	s.dev.pendingMu.Unlock()
	if old != nil {
		releaseChecks(old)
	}
}

// awaitIndexChecks waits for the call's checks, and fails it if one found a bad index.
func (c *Call) awaitIndexChecks(ctx context.Context) {
	if c.OK() {
		c.Fail(c.pending.Wait(ctx))
		c.adoptError(c.pending.Known())
	}
}
