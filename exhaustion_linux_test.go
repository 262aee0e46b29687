package tilemat_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/internal/testkit/rlimit"
	"github.com/tilemat/tilemat/linalg"
	"github.com/tilemat/tilemat/matio"
)

// inOwnProcess runs the calling test again in a new process that acts as on a machine with
// so many cores, and reports whether this is that process. A limit, or a crash, then
// affects no other test.
//
// glibc's malloc has up to so many arenas, by default eight for each core. A thread reserves
// 64 MiB for its own whenever it first runs, so a test that needs an exact amount free allows one.
func inOwnProcess(t *testing.T, cores, arenas int) bool {
	if os.Getenv("TILEMAT_TEST_CHILD") == t.Name() {
		return true
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "TILEMAT_TEST_CHILD="+t.Name(),
		fmt.Sprint("GOMAXPROCS=", cores), fmt.Sprint("MALLOC_ARENA_MAX=", arenas))
	if output, err := child.CombinedOutput(); err != nil {
		t.Errorf("%v\n%.2000s", err, output)
	}
	return false
}

func TestOutOfAddressSpace(t *testing.T) {
	if !inOwnProcess(t, 2, 1) {
		return
	}
	dev, err := tilemat.Open("cpu", tilemat.Threads(1))
	must(t, err)
	rlimit.AddressSpace(t, 700<<20)
	mebibytes := func(n int) *matrix32 { return tilemat.Zeros[float32](dev, n, 1<<18) }

	expectError(t, mebibytes(800).Err(), tilemat.ErrOutOfMemory, "ulimit")
	_, err = matio.Read[float64](ctx, dev, strings.NewReader("%%MatrixMarket matrix coordinate real general\n10000 10000 0\n"))
	expectError(t, err, tilemat.ErrOutOfMemory)

	// The heap cannot grow for a second one, so each must fit where the last was.
	for range 3 {
		m := mebibytes(400)
		must(t, m.Err())
		expectError(t, second(m.Data(ctx)), tilemat.ErrOutOfMemory)
		m.Free()
	}
	expectError(t, mebibytes(500).Err(), tilemat.ErrOutOfMemory)

	var held []*matrix32
	for len(held) == 0 || held[len(held)-1].Err() == nil {
		held = append(held, mebibytes(1))
	}
	expectError(t, held[len(held)-1].Err(), tilemat.ErrOutOfMemory)
	if len(held) < 400 {
		t.Errorf("only %d MiB of small matrices fit", len(held))
	}
}

// Each thread takes address space too, and most start after the first large matrix is made.
func TestThreadsFitBesideAMatrix(t *testing.T) {
	if !inOwnProcess(t, 32, 8*32) {
		return
	}
	dev, err := tilemat.Open("cpu")
	must(t, err)
	rlimit.AddressSpace(t, 2800<<20)
	// Untouched, this takes addresses but no memory. Granted or refused, it must not end the program.
	large := tilemat.Zeros[float32](dev, 2600, 1<<18)
	if large.Err() != nil {
		expectError(t, large.Err(), tilemat.ErrOutOfMemory)
	}
	devicetest.Expect(t, tilemat.Ones[float32](dev, 8, 1<<18).Sum(tilemat.All), 0, 1<<21)
	large.Free()
}

func TestScratchThatDoesNotFit(t *testing.T) {
	if !inOwnProcess(t, 2, 1) {
		return
	}
	dev, err := tilemat.Open("cpu", tilemat.Threads(2))
	must(t, err)
	rlimit.AddressSpace(t, 600<<20)
	scoped := func(body func(scope *tilemat.Scope)) {
		scope := dev.NewScope()
		defer scope.Close()
		body(scope)
	}
	// A tall fit keeps nothing on the host for each row.
	scoped(func(scope *tilemat.Scope) {
		a := tilemat.RandomUniform[float32](scope, 8<<20, 2, 1)
		x, err := linalg.Lstsq(ctx, a, a.Col(1))
		must(t, err)
		devicetest.Expect(t, x.Row(1), 1e-4, 1)
	})
	scoped(func(scope *tilemat.Scope) {
		wide := tilemat.Ones[float32](scope, 2, 12<<20)
		expectError(t, second(linalg.Lstsq(ctx, wide, tilemat.Ones[float32](scope, 2, 1))), tilemat.ErrOutOfMemory)
	})
	scoped(func(scope *tilemat.Scope) {
		expectError(t, tilemat.Ones[float32](scope, 2, 20<<20).Softmax().Err(), tilemat.ErrOutOfMemory)
	})
	scoped(func(scope *tilemat.Scope) {
		expectError(t, tilemat.Ones[int32](scope, 20<<20, 2).ArgMax(tilemat.PerRow).Err(), tilemat.ErrOutOfMemory)
	})
}
