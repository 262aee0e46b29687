package shaders

import (
	"regexp"
	"strconv"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

// patient is a recorder whose specialized products arrive, or fail, when the test says so.
type patient struct {
	recorder
	// asked has the greatest urgency with which each program was requested.
	asked       map[*Program]Urgency
	arrived     bool
	invocations int
	err         error
}

func (q *patient) Compile(p *Program, urgency Urgency) (bool, error) {
	q.asked[p] = max(q.asked[p], urgency)
	switch {
	case p.Name != specialized:
		return true, nil
	case p.Invocations > q.invocations:
		return false, &WorkgroupError{Program: p, Limit: q.invocations}
	}
	return q.arrived, q.err
}

func newPatient(t *testing.T) (q *patient, run func(op driver.Op) (kernel string)) {
	q = &patient{asked: map[*Program]Urgency{}, invocations: 256}
	p := NewPlanner(WGSL, someGPU(driver.DiscreteGPU, "nvidia"), q)
	return q, func(op driver.Op) string {
		t.Helper()
		q.launches = nil
		if err := p.Plan(op); err != nil {
			t.Fatal(err)
		}
		return q.launches[0].Program.Name
	}
}

const general, specialized = "gemm_general_float32", "gemm_float32"

func TestSmallProductsOfAnyLayoutShareTwoKernels(t *testing.T) {
	q, run := newPatient(t)
	whole := newOperand(driver.Float32, 200, 200)
	for _, n := range []int{20, 33, 48} {
		for choice := range 1 << 6 {
			operand := func(bit, at int) driver.Operand {
				o := newOperand(driver.Float32, n, n)
				if choice>>bit&1 != 0 {
					o = whole.Block(at, 0, n, n)
				}
				if choice>>(bit+3)&1 != 0 {
					o = o.T()
				}
				return o
			}
			if choice%3 == n%3 { // a sample, which stays short of what would repay a specialized kernel
				run(&driver.Gemm{C: operand(0, 0), A: operand(1, 60), B: operand(2, 120), Alpha: 1})
			}
		}
	}
	if len(q.asked) != 2 { // with and without a shared buffer
		t.Errorf("%d kernels were compiled", len(q.asked))
	}
}

func TestRepeatedWorkEarnsASpecializedKernel(t *testing.T) {
	q, run := newPatient(t)
	op, calls := productOf(driver.Float32, 48, 48, 48), 0
	for ; len(q.asked) < 2 && calls < 10000; calls++ {
		if got := run(op); got != general {
			t.Fatalf("call %d ran %s", calls, got)
		}
	}
	if calls < 10 || calls == 10000 {
		t.Errorf("the specialized kernel was requested after %d calls", calls)
	}
	for p, urgency := range q.asked {
		if p.Name == specialized && urgency != WhenIdle {
			t.Errorf("it was requested with the urgency %d", urgency)
		}
	}
	if got := run(op); got != general {
		t.Errorf("before it arrived, %s ran", got)
	}
	if q.arrived = true; run(op) != specialized {
		t.Error("it did not take over")
	}
}

func TestLongWorkWaitsForItsKernelUnlessThatFails(t *testing.T) {
	q, run := newPatient(t)
	op := productOf(driver.Float32, 4096, 4096, 4096)
	op.A = op.A.T() // so that no copy comes first
	if got := run(op); got != general || len(q.asked) != 2 {
		t.Errorf("the first call ran %s, and requested %d kernels", got, len(q.asked))
	}
	for range 20 {
		run(op)
	}
	if got := run(op); got != specialized {
		t.Errorf("a long queue still takes %s", got)
	}
	q.err = driver.ErrCompile
	for range 3 {
		if got := run(op); got != general {
			t.Errorf("after a failure, %s ran", got)
		}
	}
}

func TestAModestTileStandsInForOneThatIsRefused(t *testing.T) {
	q, run := newPatient(t)
	q.arrived, q.invocations = true, 64
	op := productOf(driver.Float32, 4096, 4096, 4096)
	op.A = op.A.T()
	if got := run(op); got != specialized || q.launches[0].Program.Invocations != 64 {
		t.Errorf("%s ran, with %d invocations", got, q.launches[0].Program.Invocations)
	}
}

func TestABatchOfTinyMembersEarnsAKernelWithLessMemory(t *testing.T) {
	memory := func(members int) int {
		t.Helper()
		batch := func(typ driver.DType, n int) driver.Operand {
			return newOperand(typ, members*n, n).Block(0, 0, n, n).Batched(members, n*n)
		}
		op := &driver.Small{Method: driver.SmallCholesky, A: batch(driver.Float32, 4), Status: batch(driver.Int32, 1)}
		op.Results[0] = batch(driver.Float32, 4)
		text := planned(t, WGSL, someGPU(driver.DiscreteGPU, "nvidia"), op)[0].Program.Source
		elements, err := strconv.Atoi(regexp.MustCompile(`const MEMORY\b[^=]*= (\d+)`).FindStringSubmatch(text)[1])
		if err != nil {
			t.Fatal(err)
		}
		return elements
	}
	// A workgroup has 16 members of 4 rows, 5 elements apart.
	if alone, together := memory(1), memory(1000); together < 16*4*5 || together > alone/4 {
		t.Errorf("the kernel has %d elements for one member, and %d for a batch", alone, together)
	}
}
