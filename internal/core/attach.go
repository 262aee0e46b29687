package core

import "github.com/tilemat/tilemat/internal/driver"

// Attach keeps the buffer of attached alive for as long as that of owner, so that one handle
// can own both. The owner is scratch that has no attachment yet. The other is scratch too,
// or is attached to a matrix that the call has taken. It may be read wherever its owner is an input.
func (c *Call) Attach(owner, attached driver.Operand) {
	if c.err != nil {
		return
	}
	s := c.pinnedStorage(attached.Buf)
	if s == nil {
		s = &c.scratch[c.scratchIndex(attached.Buf)].storage
		s.addCleanup()
	}
	s.refs.Add(1)
	c.scratch[c.scratchIndex(owner.Buf)].storage.attached = s
}
