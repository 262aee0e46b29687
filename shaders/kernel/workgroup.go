package kernel

import (
	"errors"

	"github.com/tilemat/tilemat/internal/driver"
)

// MinInvocations is the smallest workgroup size for which every kernel can be planned.
const MinInvocations = 64

// WorkgroupError is how Queue.Compile refuses a program that the device can run
// only in smaller workgroups, as when it needs many registers.
type WorkgroupError struct {
	Program *Program
	// Limit is the most invocations that the device allows this program.
	Limit int
}

func (e *WorkgroupError) Error() string {
	return driver.Sprintf("kernel %s has workgroups of %d invocations, and the device allows it only %d",
		e.Program.Name, e.Program.Invocations, e.Limit)
}

// Unwrap makes the error match driver.ErrCompile.
func (e *WorkgroupError) Unwrap() error { return driver.ErrCompile }

// compile has the back end build a program on its first use. A refusal of its
// workgroup size is final, and so is remembered.
func (p *Planner) compile(program *Program) error {
	if program.refusal != nil {
		return program.refusal
	}
	if program.compiled {
		return nil
	}
	err := p.queue.Compile(program)
	program.compiled = err == nil
	program.refusal, _ = errors.AsType[*WorkgroupError](err)
	return err
}
