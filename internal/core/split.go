package core

import "github.com/tilemat/tilemat/internal/driver"

// A splitter runs an expression that is too large for one kernel. Going up from
// the leaves, it lets each part grow until it no longer fits, and then computes
// an argument into scratch, which it releases after the last use.
type splitter struct {
	*Call
	done map[*node]driver.Operand
	// uses counts the references from nodes that may yet be emitted.
	uses map[*node]int
}

// split leaves in the builder a last kernel that gives root.
func (c *Call) split(root *node) {
	s := splitter{c, map[*node]driver.Operand{}, map[*node]int{}}
	for _, n := range s.order(root) {
		if !c.OK() {
			return
		}
		if n.window != nil {
			s.done[n] = n.window.of(s.compute(n.args[0]))
		} else {
			s.fit(n)
		}
	}
	s.fit(root)
}

// order returns the nodes that are not stored, each after its arguments, and
// counts their uses. It does not recurse, as a chain may be of any length.
func (s *splitter) order(root *node) []*node {
	type visit struct {
		node *node
		next int
	}
	var order []*node
	for stack := []visit{{root, 0}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		if top.next == len(top.node.arguments()) {
			order, stack = append(order, top.node), stack[:len(stack)-1]
			continue
		}
		a := top.node.args[top.next]
		top.next++
		if !a.stored() {
			if s.uses[a]++; s.uses[a] == 1 {
				stack = append(stack, visit{a, 0})
			}
		}
	}
	return order
}

// fit computes arguments of n, the largest first, until n is in the builder.
func (s *splitter) fit(n *node) {
	for s.OK() && !s.build(n, s.done) {
		var largest *node
		for _, a := range n.arguments() {
			if _, done := s.done[a]; !a.stored() && !done && (largest == nil || a.size > largest.size) {
				largest = a
			}
		}
		if largest == nil {
			s.Failf(driver.ErrUnsupported, "%v binds only %d buffers to a kernel", s.dev, s.dev.info.Limits.MaxBindings)
			return
		}
		s.compute(largest)
	}
}

// compute returns n's elements, in the type that they would have had in a kernel.
func (s *splitter) compute(n *node) driver.Operand {
	if o, ok := s.done[n]; ok {
		return o
	}
	s.fit(n)
	o := s.scratchFor(&n.view, n.view.Type.Compute(), n.view.Rows, n.view.Cols)
	s.runMap(o)
	s.done[n] = o
	s.dropArguments(n)
	return o
}

// dropArguments notes that n will not be emitted from its arguments again.
func (s *splitter) dropArguments(n *node) {
	for stack := append([]*node(nil), n.arguments()...); len(stack) > 0; {
		a := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if a.stored() {
			continue
		}
		if s.uses[a]--; s.uses[a] > 0 {
			continue
		}
		if o, ok := s.done[a]; ok && a.window == nil {
			s.Release(o)
		} else {
			stack = append(stack, a.arguments()...)
		}
	}
}
