package core

import (
	"sync"

	"github.com/tilemat/tilemat/internal/driver"
)

// A TableKey names a table of constants. Its user gives the numbers their meaning.
type TableKey [4]int

// The bounds on the tables that a device keeps.
const (
	maxTables     = 64
	maxTableBytes = 256 << 20
)

// tableCache holds the tables that were used last, the latest first. Each counts as one
// reference to its node.
type tableCache struct {
	mu      sync.Mutex
	entries [maxTables + 1]table
}

type table struct {
	key  TableKey
	node *node
}

// Table returns constants that the device keeps from call to call, and which last at
// least until this one ends. If it has none under the key, build makes them in scratch.
func (c *Call) Table(key TableKey, build func() driver.Operand) driver.Operand {
	if c.err != nil {
		return driver.Operand{}
	}
	n := c.dev.tables.use(key, nil)
	if n == nil {
		o := build()
		if c.err != nil {
			return o
		}
		a := c.scratch[c.scratchIndex(o.Buf)]
		a.node.view, a.node.store = o, &a.storage
		n = c.dev.tables.use(key, &a.node)
	}
	c.pinned = append(c.pinned, n)
	return n.view
}

// use moves the table with the key to the front, and returns its node with a reference for
// the caller. If there is none, it enters fresh, which may be nil.
func (t *tableCache) use(key TableKey, fresh *node) *node {
	t.mu.Lock()
	defer t.mu.Unlock()
	at := 0
	for t.entries[at].node != nil && t.entries[at].key != key {
		at++
	}
	n := t.entries[at].node
	if n == nil {
		if n = fresh; n == nil {
			return nil
		}
		if n.retain(); byteLen(n.view) > maxTableBytes {
			return n
		}
	}
	copy(t.entries[1:], t.entries[:at])
	t.entries[0] = table{key, n.retain()}
	if n == fresh {
		t.trim(maxTables)
	}
	return n
}

// trim drops all but the first tables, up to a count, that are within maxTableBytes.
func (t *tableCache) trim(count int) {
	room := maxTableBytes
	for i := range t.entries {
		if n := t.entries[i].node; n != nil {
			if room -= byteLen(n.view); room < 0 || i >= count {
				n.release()
				t.entries[i].node, room = nil, 0
			}
		}
	}
}

// dropTables gives up all the tables that the device keeps.
func (d *Device) dropTables() {
	d.tables.mu.Lock()
	d.tables.trim(0)
	d.tables.mu.Unlock()
}
