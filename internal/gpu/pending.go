package gpu

import (
	"cmp"
	"context"
	"errors"
	"math/bits"
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/pending"
)

// submissionID numbers, from 1, the calls of the hardware whose errors may arrive
// late. Most are submissions. A compilation that a launch waits for, a write that
// waits in the backlog and, in a browser, an allocation take a number too.
type submissionID int64

// pendingErrors lists the submissions that something depends on and whose errors
// have not arrived yet. The device's lock guards it.
type pendingErrors = pending.Errors[submissionSet]

// submissionSet is a set of submissions that is not empty. As a pending.Check, it
// fails if any of them does.
//
// Every launch merges the sets of its inputs, so a set has a fixed size. It is
// exact for the exactSubmissions IDs up to newest, and takes in every older one
// from oldest on. So it may report a failure that did not affect it, but never
// misses one.
type submissionSet struct {
	device         *Device
	oldest, newest submissionID
	// recent has bit i set if the set holds the ID newest−i.
	recent uint64
}

// exactSubmissions is the count of bits in submissionSet.recent.
const exactSubmissions = 64

// setOf returns the set that holds only id.
func (d *Device) setOf(id submissionID) submissionSet {
	return submissionSet{device: d, oldest: id, newest: id, recent: 1}
}

func (s submissionSet) has(id submissionID) bool {
	if id < s.oldest || id > s.newest {
		return false
	}
	age := s.newest - id
	return age >= exactSubmissions || s.recent>>age&1 != 0
}

// after returns the part of s that is newer than id, and whether there is any.
func (s submissionSet) after(id submissionID) (submissionSet, bool) {
	switch {
	case id >= s.newest:
		return submissionSet{}, false
	case id < s.oldest:
	case s.newest-id > exactSubmissions:
		s.oldest = id + 1
	default:
		s.recent &= 1<<(s.newest-id) - 1
		s.oldest = s.newest - submissionID(bits.Len64(s.recent)-1)
	}
	return s, true
}

// Merge implements pending.Check. It returns the union, so a list never needs
// more than one set.
func (s submissionSet) Merge(other submissionSet) (submissionSet, bool) {
	newest := max(s.newest, other.newest)
	s.recent = s.recent<<(newest-s.newest) | other.recent<<(newest-other.newest)
	s.oldest, s.newest = min(s.oldest, other.oldest), newest
	return s, true
}

// Poll implements pending.Check.
func (s submissionSet) Poll() (rest submissionSet, open bool, err error) {
	log := &s.device.log
	// Every launch polls, and a closed or lost device fails all that it held. So this looks
	// only at the set's own range, and only until no later failure could say more.
	for _, f := range log.failures[log.firstFailureFrom(s.oldest):] {
		if f.id > s.newest || err != nil && !errors.Is(err, driver.ErrValidation) {
			break
		}
		if s.has(f.id) {
			err = pending.Cause(err, f.err)
		}
	}
	rest, open = s.after(log.completed)
	return rest, open, err
}

// Wait implements pending.Check.
func (s submissionSet) Wait(ctx context.Context) error {
	return s.device.awaitSubmission(ctx, s.newest)
}

// submissionLog hands out submissionIDs, and records their results as they arrive.
type submissionLog struct {
	// completed is the ID up to which every result has arrived.
	completed submissionID
	// arrived tells, for each later ID, whether its result has.
	arrived []bool
	// failures are in the order of their IDs.
	failures []failure
	// outcomes are those that have not been called yet, oldest first.
	outcomes []queuedOutcome
	// collecting is set while a goroutine runs collectOutcomes.
	collecting bool
	// changed, if not nil, is closed when the next result is recorded.
	changed chan struct{}
}

type queuedOutcome struct {
	id      submissionID
	outcome Outcome
}

type failure struct {
	id  submissionID
	err error
}

// nextID returns a new ID, whose result must be recorded in time.
func (l *submissionLog) nextID() submissionID {
	l.arrived = append(l.arrived, false)
	return l.lastID()
}

func (l *submissionLog) lastID() submissionID { return l.completed + submissionID(len(l.arrived)) }

// fail notes an error of a submission whose result is still to be recorded.
func (l *submissionLog) fail(id submissionID, err error) {
	l.failures = slices.Insert(l.failures, l.firstFailureFrom(id+1), failure{id, err})
}

// firstFailureFrom returns the position in failures of the first whose ID is at least id.
func (l *submissionLog) firstFailureFrom(id submissionID) int {
	at, _ := slices.BinarySearchFunc(l.failures, id, func(f failure, id submissionID) int { return cmp.Compare(f.id, id) })
	return at
}

// record notes the result of a submission, and wakes the reads that wait.
func (l *submissionLog) record(id submissionID, err error) {
	if err != nil {
		l.fail(id, err)
	}
	l.arrived[id-l.completed-1] = true
	for len(l.arrived) > 0 && l.arrived[0] {
		l.arrived = l.arrived[1:]
		l.completed++
	}
	if l.changed != nil {
		close(l.changed)
		l.changed = nil
	}
}

// knownError returns the device's own error, or else one of the list that has
// arrived. It does not wait.
func (d *Device) knownError(list *pendingErrors) error {
	if d.err != nil {
		return d.err
	}
	return list.Update()
}

// track gives an ID to the call that returned outcome, and adds it to list. A nil
// outcome means that the call has already succeeded.
func (d *Device) track(outcome Outcome, list *pendingErrors) {
	if outcome != nil {
		id := d.log.nextID()
		d.watch(id, outcome)
		list.Add(d.setOf(id))
	}
}

// watch has a goroutine call outcome, and record its result under id.
func (d *Device) watch(id submissionID, outcome Outcome) {
	d.log.outcomes = append(d.log.outcomes, queuedOutcome{id, outcome})
	if !d.log.collecting {
		d.log.collecting = true
		d.waiters++
		go d.collectOutcomes()
	}
}

// collectOutcomes waits for the queued outcomes in order, until there are no more.
func (d *Device) collectOutcomes() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for len(d.log.outcomes) > 0 {
		next := d.log.outcomes[0]
		d.log.outcomes[0] = queuedOutcome{}
		d.log.outcomes = d.log.outcomes[1:]
		d.mu.Unlock()
		err := next.outcome()
		d.mu.Lock()
		d.log.record(next.id, d.noteError(err))
		d.measureAccepted()
		// A browser reports that memory ran out too late for a second try here. For the
		// program's own second try to succeed, what it frees must bypass the pool.
		if d.err == nil && errors.Is(err, driver.ErrOutOfMemory) {
			d.reclaimMemory(err)
			d.pool.shortage = shortageLength
		}
	}
	d.log.collecting = false
	d.removeWaiter()
}

// awaitSubmission waits until every result up to that of id has arrived. The caller
// holds the device's lock, which is let go meanwhile.
func (d *Device) awaitSubmission(ctx context.Context, id submissionID) error {
	for d.err == nil && d.log.completed < id {
		if err := ctx.Err(); err != nil {
			return err
		}
		if d.log.changed == nil {
			d.log.changed = make(chan struct{})
		}
		changed := d.log.changed
		d.mu.Unlock()
		select {
		case <-changed:
		case <-d.ended:
		case <-ctx.Done():
		}
		d.mu.Lock()
	}
	return d.err
}
