package main

import (
	"io"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

func saveFile(t *testing.T, path string, a table.Array) {
	t.Helper()
	write := func(w io.Writer) error { return matfile.Write(t.Context(), w, &table.Table{Array: a}, matfile.NPY, "") }
	if err := matfile.Replace(t.Context(), path, write); err != nil {
		t.Fatal(err)
	}
}

// saveBatch writes a batch of 2×2 matrices.
func saveBatch(t *testing.T, path string, members ...[4]float64) {
	t.Helper()
	batch, _ := table.Array{Rows: 2, Cols: 2, IsBatch: true, Count: len(members)}.Zeros(driver.Float64)
	for i := range batch.Len() {
		batch.Set(i, complex(members[i/4][i%4], 0))
	}
	saveFile(t, path, batch)
}

func memberOf(batch *table.Table, k int) *table.Table {
	size := batch.Rows * batch.Cols * batch.Type.Size()
	return &table.Table{Array: table.Array{Type: batch.Type, Rows: batch.Rows, Cols: batch.Cols, Data: batch.Data[k*size:][:size]}}
}

func TestCommandsWorkOnEachMember(t *testing.T) {
	inFolder(t, map[string]string{"b.csv": "1,2,3\n4,5,7\n"})
	members := [][4]float64{{2, 1, 1, 3}, {-1, 4, 4, 2}, {5, -2, -2, 9}}
	for _, line := range []string{
		"convert IN", "matmul IN IN", "matmul IN b.csv", "stats IN --quantiles 0.25,1", "solve IN b.csv", "solve IN IN", "lstsq IN b.csv",
		"inv IN", "det IN", "det IN --log", "eigh IN", "svd IN", "svd IN --rank 1", "eigh IN --count 1", "eig IN", "qr IN", "expm IN",
	} {
		result := func(path string) *table.Table {
			succeed(t, strings.Fields(strings.ReplaceAll(line, "IN", path)+" --device cpu -o out.npy")...)
			return loadFile(t, "out.npy")
		}
		for _, count := range []int{0, 1, 3} {
			saveBatch(t, "batch.npy", members[:count]...)
			got := result("batch.npy")
			if !got.IsBatch || got.Count != count {
				t.Fatalf("%s on %d members gave %+v", line, count, got.Array)
			}
			for k := range count {
				saveFile(t, "member.npy", memberOf(loadFile(t, "batch.npy"), k).Array)
				expectClose(t, memberOf(got, k), result("member.npy"), 20)
			}
		}
	}
}

func TestFailedMembersAreNamedAndTheRestWritten(t *testing.T) {
	inFolder(t, nil)
	good, singular, nearly := [4]float64{2, 0, 0, 4}, [4]float64{1, 1, 0, 0}, [4]float64{1, 1, 1, 1 + 0x1p-52}
	saveBatch(t, "bad.npy", singular, good, singular, [4]float64{math.NaN()})
	got := execute(t, "inv", "bad.npy", "--stacked", "--device", "cpu")
	const nothing = "NaN,NaN\nNaN,NaN\n"
	if got.status != exitFailure || got.stdout != nothing+"0.5,0\n0,0.25\n"+nothing+nothing {
		t.Errorf("got %+v", got)
	}
	for _, words := range []string{"members 0, 2: ", "singular", "member 3: ", "3 of 4 members failed"} {
		if !strings.Contains(got.stderr, words) {
			t.Errorf("no %q in %q", words, got.stderr)
		}
	}

	got = execute(t, "svd", "bad.npy", "-o", "s.npy", "--u", "u.npy", "--device", "cpu")
	if got.status != exitFailure || loadFile(t, "s.npy").Count != 4 || loadFile(t, "u.npy").Count != 4 {
		t.Errorf("svd: got %+v", got)
	}

	saveBatch(t, "nearly.npy", good, nearly)
	if got := succeed(t, "inv", "nearly.npy", "-o", "x.npy", "--device", "cpu"); !strings.Contains(got.stderr, "warning: member 1: ") {
		t.Errorf("got %+v", got)
	}
}

func TestBatchIsRefusedBeforeAnyOutput(t *testing.T) {
	inFolder(t, nil)
	identity := [4]float64{1, 0, 0, 1}
	saveBatch(t, "one.npy", identity)
	saveBatch(t, "two.npy", identity, identity)
	for line, says := range map[string]string{
		"inv two.npy":                            "--stacked",
		"convert one.npy -o out.mtx":             "--stacked",
		"svd two.npy --u out.npy --v out.csv":    "--stacked",
		"eigh two.npy -o out.npy --vectors -":    "standard output",
		"matmul one.npy two.npy -o out.npy":      "1 and 2",
		"solve one.npy two.npy --output out.npy": "1 and 2",
	} {
		got := execute(t, strings.Fields(line+" --device cpu")...)
		if _, err := os.Stat("out.npy"); err == nil || got.status != exitFailure || got.stdout != "" || !strings.Contains(got.stderr, says) {
			t.Errorf("%s: got %+v, and %v for out.npy", line, got, err)
		}
	}
}

func TestDeterminantsOutOfRangeAreNamed(t *testing.T) {
	inFolder(t, nil)
	saveBatch(t, "a.npy", [4]float64{1e200, 0, 0, 1e200}, [4]float64{1, 1, 0, 0}, [4]float64{1e-200, 0, 0, 1e-200}, [4]float64{2, 0, 0, 4})
	got := succeed(t, "det", "a.npy", "--stacked", "--device", "cpu")
	if got.stdout != "Inf\n0\n0\n8\n" || !strings.Contains(got.stderr, "warning: members 0, 2: ") {
		t.Errorf("got %+v", got)
	}
}
