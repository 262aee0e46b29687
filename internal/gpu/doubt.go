package gpu

import (
	"errors"
	"math/bits"

	"github.com/tilemat/tilemat/internal/driver"
)

// ticket numbers, from 1, a call of the hardware that may yet turn out to have
// failed: an allocation, a compilation or a batch.
type ticket int64

// doubt is the set of unsettled tickets on which a buffer's contents depend.
//
// Every launch joins the doubts of its inputs into its outputs, so the set has
// a fixed size: it is exact for the 64 tickets up to newest, and takes in every
// older one from oldest on. It errs only towards reporting a failure.
type doubt struct {
	err    error  // set once one of the tickets is known to have failed
	newest ticket // 0 for the empty set
	recent uint64 // bit i stands for ticket newest−i
	oldest ticket
}

const exactTickets = 64

func doubtOf(t ticket) doubt { return doubt{newest: t, recent: 1, oldest: t} }

func (d *doubt) has(t ticket) bool {
	if t < d.oldest || t > d.newest {
		return false
	}
	return d.newest-t >= exactTickets || d.recent>>(d.newest-t)&1 != 0
}

// join adds the tickets of other to d.
func (d *doubt) join(other *doubt) {
	switch {
	case other.newest == 0:
	case d.newest == 0:
		d.newest, d.recent, d.oldest = other.newest, other.recent, other.oldest
	default:
		newest := max(d.newest, other.newest)
		d.recent = d.recent<<(newest-d.newest) | other.recent<<(newest-other.newest)
		d.newest, d.oldest = newest, min(d.oldest, other.oldest)
	}
}

// dropThrough removes the tickets up to t.
func (d *doubt) dropThrough(t ticket) {
	switch {
	case t >= d.newest:
		*d = doubt{err: d.err}
	case t < d.oldest:
	case d.newest-t > exactTickets:
		d.oldest = t + 1
	default:
		d.recent &= 1<<(d.newest-t) - 1
		d.oldest = d.newest - ticket(bits.Len64(d.recent)-1)
	}
}

// ledger settles tickets in the order of their issue.
type ledger struct {
	settled ticket // the last one
	// known tells, for each ticket after it, whether its result has come.
	known    []bool
	failures []failure
	// awaited holds the outcomes that are still to be called, oldest first.
	awaited []awaitedOutcome
	// watching is set while a goroutine waits for outcomes.
	watching bool
	// advanced, if not nil, is closed when settled next grows.
	advanced chan struct{}
}

type awaitedOutcome struct {
	ticket  ticket
	outcome Outcome
}

type failure struct {
	ticket ticket
	err    error
}

func (l *ledger) issue() ticket {
	l.known = append(l.known, false)
	return l.last()
}

func (l *ledger) last() ticket { return l.settled + ticket(len(l.known)) }

// fail notes a failure of a ticket, and leaves it unsettled.
func (l *ledger) fail(t ticket, err error) { l.failures = append(l.failures, failure{t, err}) }

// record notes the result of a ticket.
func (l *ledger) record(t ticket, err error) {
	if err != nil {
		l.fail(t, err)
	}
	l.known[t-l.settled-1] = true
	for len(l.known) > 0 && l.known[0] {
		l.known = l.known[1:]
		l.settled++
	}
	if l.advanced != nil {
		close(l.advanced)
		l.advanced = nil
	}
}

// update applies what is known to d, and returns its error if it has failed.
func (l *ledger) update(d *doubt) error {
	if d.newest == 0 {
		return d.err
	}
	for _, f := range l.failures {
		// A batch is refused because a buffer or a kernel in it is bad: prefer
		// that cause to the refusal.
		if d.has(f.ticket) && (d.err == nil || errors.Is(d.err, driver.ErrValidation)) {
			d.err = f.err
		}
	}
	d.dropThrough(l.settled)
	return d.err
}

// verdict returns the error, if one is known yet, of what has the given doubt.
func (d *Device) verdict(about *doubt) error {
	if d.err != nil {
		return d.err
	}
	return d.checks.update(about)
}

// expect returns the doubt that stands for outcome.
func (d *Device) expect(outcome Outcome) doubt {
	if outcome == nil {
		return doubt{}
	}
	t := d.checks.issue()
	d.watch(t, outcome)
	return doubtOf(t)
}

// watch has the result of ticket t recorded when outcome returns.
func (d *Device) watch(t ticket, outcome Outcome) {
	d.checks.awaited = append(d.checks.awaited, awaitedOutcome{t, outcome})
	if !d.checks.watching {
		d.checks.watching = true
		d.waiters++
		go d.collectOutcomes()
	}
}

func (d *Device) collectOutcomes() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for len(d.checks.awaited) > 0 {
		next := d.checks.awaited[0]
		d.checks.awaited[0] = awaitedOutcome{}
		d.checks.awaited = d.checks.awaited[1:]
		d.mu.Unlock()
		err := next.outcome()
		d.mu.Lock()
		d.checks.record(next.ticket, d.note(err))
		// A browser reports want of memory too late for a second try. For the
		// program's own to succeed, what it frees must also reach the hardware.
		if d.err == nil && errors.Is(err, driver.ErrOutOfMemory) {
			d.madeRoom(err)
			d.pool.shortage = shortageLength
		}
	}
	d.checks.watching = false
	d.leave()
}
