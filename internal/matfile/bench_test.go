package matfile

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/tilemat/tilemat/internal/matfile/table"
)

const loadtxt = `
import sys, time, zlib, numpy
start = time.perf_counter()
a = numpy.loadtxt(sys.argv[1], delimiter=",")
print(time.perf_counter() - start, zlib.crc32(a))
`

// BenchmarkCSV reads 100 MB, in turns with numpy.loadtxt under $PYTHON, and
// checks that both get the same bits. Its memory figure is all that a read
// allocates, which bounds the peak.
func BenchmarkCSV(b *testing.B) {
	for _, c := range []struct{ name, format string }{{"savetxt", "%.18e"}, {"six-decimals", "%.6f"}, {"integers", "%.0f"}} {
		b.Run(c.name, func(b *testing.B) {
			path := randomCSV(b, c.format, 100e6)
			var ours, theirs, memory float64
			for b.Loop() {
				var got *table.Table
				var err error
				start := time.Now()
				taken := allocated(func() { got, err = Load(b.Context(), path, &table.Options{}) })
				if ours += time.Since(start).Seconds(); err != nil {
					b.Fatal(err)
				}
				memory = max(memory, float64(taken)/float64(len(got.Data)))
				theirs += timeLoadtxt(b, path, crc32.ChecksumIEEE(got.Data))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours/float64(b.N), "s/read")
			b.ReportMetric(theirs/float64(b.N), "s/loadtxt")
			b.ReportMetric(memory, "memory/matrix")
		})
	}
}

func timeLoadtxt(b *testing.B, path string, wantSum uint32) (seconds float64) {
	output, err := exec.CommandContext(b.Context(), cmp.Or(os.Getenv("PYTHON"), "python3"), "-c", loadtxt, path).CombinedOutput()
	if err != nil {
		b.Fatalf("set $PYTHON to a Python that has NumPy: %v\n%s", err, output)
	}
	var sum uint32
	if _, err := fmt.Sscan(string(output), &seconds, &sum); err != nil || sum != wantSum {
		b.Fatalf("NumPy read other values: %s", output)
	}
	return seconds
}

func randomCSV(b *testing.B, format string, size int) string {
	const columns = 100
	random := rand.New(rand.NewPCG(1, 2))
	var block []byte
	for len(block) < size/20 {
		for range columns {
			block = fmt.Appendf(block, format+",", 100*random.NormFloat64())
		}
		block[len(block)-1] = '\n'
	}
	path := filepath.Join(b.TempDir(), "random.csv")
	if err := os.WriteFile(path, bytes.Repeat(block, 20), 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}
