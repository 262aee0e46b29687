package drivertest

import (
	"slices"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

// distinctMembers is the count of members after which a batch repeats its values,
// so that only a few need to run alone. It divides no size of a grid.
const distinctMembers = 7

// batchOperand describes one operand of a batchCase.
type batchOperand struct {
	typ    driver.DType
	shape  shape
	layout Layout
	// backward puts the members in memory from last to first.
	backward bool
	// value gives the elements before the run. Without it they are canaries.
	value   func(member, i, j int) complex128
	written bool
}

// batchCase is a primitive on a batch. Operands of the same Layout.Buffer share a buffer.
type batchCase struct {
	members  int
	operands []batchOperand
	op       func(operands []driver.Operand) driver.Op
}

// eachElement calls visit for each stored element of the members of o.
func eachElement(o *driver.Operand, visit func(member, i, j int)) {
	for member := range o.Members() {
		for i := range o.Rows {
			for j := range o.Cols {
				if Stored(o, i, j) {
					visit(member, i, j)
				}
			}
		}
	}
}

// layOut returns the operands for so many members, and the contents of their buffers.
func (c batchCase) layOut(members int) (operands []driver.Operand, memory []*Shadow) {
	for _, spec := range c.operands {
		if spec.layout.Buffer == len(memory) {
			memory = append(memory, &Shadow{Type: spec.typ})
		}
		host := memory[spec.layout.Buffer]
		o := spec.layout.place(host, spec.shape.rows, spec.shape.cols, members)
		if spec.backward {
			o = o.Member(members-1).Batched(members, -o.BatchStride)
		}
		if spec.value != nil {
			eachElement(&o, func(member, i, j int) { host.Set(&o, member, i, j, spec.value(member%distinctMembers, i, j)) })
		}
		operands = append(operands, o)
	}
	return operands, memory
}

// runOn uploads memory, calls run with the operands in their buffers, and returns the buffers' new contents.
func (c batchCase) runOn(t *testing.T, dev driver.Device, operands []driver.Operand, memory []*Shadow, run func()) (after []*Shadow) {
	t.Helper()
	var buffers []driver.Buffer
	for _, host := range memory {
		buffers = append(buffers, host.Upload(t, dev))
	}
	for n, spec := range c.operands {
		operands[n].Buf = buffers[spec.layout.Buffer]
	}
	run()
	for n, host := range memory {
		after = append(after, Download(t, dev, buffers[n], host.Type, len(host.Values)))
		dev.Free(buffers[n])
	}
	return after
}

func (c batchCase) check(t *testing.T, dev driver.Device) {
	t.Helper()
	few := min(c.members, distinctMembers)
	singles, memory := c.layOut(few)
	alone := c.runOn(t, dev, singles, memory, func() {
		for member := range few {
			operands := slices.Clone(singles)
			for n := range operands {
				operands[n] = operands[n].Member(member)
			}
			mustRun(t, dev, c.op(operands))
		}
	})

	operands, want := c.layOut(c.members)
	got := c.runOn(t, dev, operands, want, func() { mustRun(t, dev, c.op(operands)) })
	changed := false
	for n, spec := range c.operands {
		if o, buffer := &operands[n], spec.layout.Buffer; spec.written {
			eachElement(o, func(member, i, j int) {
				v := alone[buffer].At(&singles[n], member%distinctMembers, i, j)
				changed = changed || !identical(v, want[buffer].At(o, member, i, j))
				want[buffer].Set(o, member, i, j, v)
			})
		}
	}
	if !changed {
		t.Fatal("the case changes nothing")
	}
	c.compare(t, operands, got, want, identical)
}

// checkValues runs the case, and compares every buffer with what reference makes of its contents, member by member.
func (c batchCase) checkValues(t *testing.T, dev driver.Device, same func(got, want complex128) bool,
	reference func(operands []driver.Operand, memory []*Shadow, member int)) {
	t.Helper()
	operands, want := c.layOut(c.members)
	got := c.runOn(t, dev, operands, want, func() { mustRun(t, dev, c.op(operands)) })
	for member := range c.members {
		reference(operands, want, member)
	}
	c.compare(t, operands, got, want, same)
}

// compare fails the test unless every element of every buffer is the same in got as in want.
func (c batchCase) compare(t *testing.T, operands []driver.Operand, got, want []*Shadow, same func(got, want complex128) bool) {
	t.Helper()
	for buffer := range want {
		for at, v := range got[buffer].Values {
			if w := want[buffer].Values[at]; !same(v, w) {
				op := c.op(operands)
				t.Fatalf("%s %+v: element %d of buffer %d is %v, want %v", op.Name(), op, at, buffer, v, w)
			}
		}
	}
}

// identical is sameBits for both parts.
func identical(a, b complex128) bool { return sameBits(real(a), real(b)) && sameBits(imag(a), imag(b)) }
