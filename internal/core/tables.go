package core

import (
	"sync"

	"github.com/tilemat/tilemat/internal/driver"
)

// A TableKey names a table of constants. Its user gives the numbers their meaning.
type TableKey [4]int

// The bounds on the tables that a device keeps. One that would pass either empties the
// cache, and the tables that are still in use are then made again.
const (
	maxTables     = 64
	maxTableBytes = 256 << 20
)

// tableCache holds one reference to each of its first count nodes.
type tableCache struct {
	mu           sync.Mutex
	count, bytes int
	keys         [maxTables + 1]TableKey
	nodes        [maxTables + 1]*node
}

// Table sets o to constants that the device keeps from call to call, and which last at least
// until this one ends. If it has none under the key, build sets o to new scratch that holds them.
func (c *Call) Table(o *driver.Operand, key TableKey, build func()) {
	if c.err != nil {
		return
	}
	t := &c.dev.tables
	t.mu.Lock()
	for i, n := range t.nodes[:t.count] {
		if t.keys[i] == key {
			c.pinned, *o = append(c.pinned, n.retain()), n.view
			t.mu.Unlock()
			return
		}
	}
	t.mu.Unlock()
	if build(); c.err != nil {
		return
	}
	a := c.scratch[c.scratchIndex(o.Buf)]
	a.node.view, a.node.store = *o, &a.storage
	t.mu.Lock()
	t.keys[t.count], t.nodes[t.count] = key, a.node.retain()
	t.count++
	if t.bytes += min(o.Buf.Size(), maxTableBytes+1); t.count > maxTables || t.bytes > maxTableBytes {
		t.empty()
	}
	t.mu.Unlock()
}

// empty gives up all the tables. The caller holds mu.
func (t *tableCache) empty() {
	for i, n := range t.nodes[:t.count] {
		n.release()
		t.nodes[i] = nil
	}
	t.count, t.bytes = 0, 0
}

func (d *Device) dropTables() {
	d.tables.mu.Lock()
	d.tables.empty()
	d.tables.mu.Unlock()
}
