package core

import (
	"sync/atomic"

	"github.com/tilemat/tilemat/internal/driver"
)

// A formula appends to e the instructions of one element-wise step, given the
// values of its arguments.
type formula func(e *driver.Expr, x, y, z driver.Value) driver.Value

// A node is the value behind a handle: a view of storage, a formula over other
// nodes, or a window on another node. It never changes.
//
// Handles, running calls and the nodes of links count their references to it.
// Nodes that a call makes for its own use are not counted.
type node struct {
	// view always gives shape, type and count of members, and the rest only with a store.
	view  driver.Operand
	store *storage
	// step is nil for a view of storage.
	*step
	refs atomic.Int32
	// size counts the formulas below, once for each path, up to maxNodeSize.
	size int32
}

// A step derives a node from others, by a formula or through a window.
type step struct {
	formula formula
	window  *window
	args    [3]*node
}

// maxNodeSize is the size from which an expression is only known to be large.
const maxNodeSize = 64

// viewNode returns an uncounted node for an operand that the call keeps alive.
func viewNode(o driver.Operand) *node { return &node{view: o} }

// formulaNode returns f of args, whose shapes broadcast to rows×cols. It has
// as many members as any of them.
func formulaNode(t driver.DType, rows, cols int, f formula, args ...*node) *node {
	both := &struct { // in one allocation
		n node
		s step
	}{node{view: driver.Dense(nil, t, rows, cols), size: 1}, step{formula: f}}
	n := &both.n
	n.step = &both.s
	for i, a := range args {
		n.args[i] = a
		n.size = min(n.size+a.size, maxNodeSize)
		n.view.Batch = max(n.view.Batch, a.view.Batch)
	}
	return n
}

// derive returns f of n and of others that broadcast to n's shape.
func (n *node) derive(t driver.DType, f formula, others ...*node) *node {
	args := [3]*node{n}
	copy(args[1:], others)
	return formulaNode(t, n.view.Rows, n.view.Cols, f, args[:1+len(others)]...)
}

// stored reports whether view locates n's elements.
func (n *node) stored() bool { return n.step == nil }

// arguments returns the nodes that n is derived from.
func (n *node) arguments() []*node {
	if n.stored() {
		return nil
	}
	count := 0
	for count < len(n.args) && n.args[count] != nil {
		count++
	}
	return n.args[:count]
}

// tryRetain adds a reference, unless another goroutine has just dropped the last.
func (n *node) tryRetain() bool {
	for {
		refs := n.refs.Load()
		if refs == 0 {
			return false
		}
		if n.refs.CompareAndSwap(refs, refs+1) {
			return true
		}
	}
}

// retain adds a reference. With the first, the node takes references of its own to
// its storage and its arguments.
func (n *node) retain() *node {
	if n.refs.Add(1) > 1 {
		return n
	}
	if n.store != nil {
		n.store.refs.Add(1)
	}
	for _, a := range n.arguments() {
		a.retain()
	}
	return n
}

// release drops a reference. It loops, as a chain of links may be of any length.
func (n *node) release() {
	var stack []*node
	for {
		if n.refs.Add(-1) == 0 {
			if n.store != nil {
				n.store.release()
			}
			stack = append(stack, n.arguments()...)
		}
		if len(stack) == 0 {
			return
		}
		n, stack = stack[len(stack)-1], stack[:len(stack)-1]
	}
}
