package main

import (
	"context"
	"embed"
	"io/fs"
	"math/cmplx"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/matfile"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

//go:embed testdata
var testdata embed.FS

// An outcome is what a user sees of a command.
type outcome struct {
	status         int
	stdout, stderr string
}

func execute(t *testing.T, args ...string) outcome {
	t.Helper()
	return executeWith(t.Context(), "", args...)
}

func executeWith(ctx context.Context, stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := run(ctx, args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

// succeed runs a command that must not fail.
func succeed(t *testing.T, args ...string) outcome {
	t.Helper()
	got := execute(t, args...)
	if got.status != 0 {
		t.Fatalf("%q: status %d: %s", args, got.status, got.stderr)
	}
	return got
}

// inFolder moves the test to a new folder with testdata's files and the given ones.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	dir := t.TempDir()
	frozen, _ := fs.Sub(testdata, "testdata")
	if err := os.CopyFS(dir, frozen); err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
}

func loadFile(t *testing.T, path string) *table.Table {
	t.Helper()
	content, err := matfile.Load(t.Context(), path, &table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// expectClose compares type, shape and elements, these to within so many
// epsilons of 1 + |want|.
func expectClose(t *testing.T, got, want *table.Table, epsilons float64) {
	t.Helper()
	if got.Type != want.Type || got.Rows != want.Rows || got.Cols != want.Cols || got.IsBatch != want.IsBatch || got.Members() != want.Members() {
		t.Fatalf("got %d of %d×%d %v, want %d of %d×%d %v", got.Members(), got.Rows, got.Cols, got.Type, want.Members(), want.Rows, want.Cols, want.Type)
	}
	for i := range want.Len() {
		if within := cmplx.Abs(got.At(i)-want.At(i)) <= epsilons*want.Type.Epsilon()*(1+cmplx.Abs(want.At(i))); !within {
			t.Fatalf("element %d is %v, want %v", i, got.At(i), want.At(i))
		}
	}
}

func TestFailuresNameTheCauseAndKeepTheOldFile(t *testing.T) {
	inFolder(t, map[string]string{
		"out.csv": "old", "typo.csv": "1,2O\n3,4\n", "big.csv": "1e39\n", "z.csv": "1+2j\n",
		"empty.csv": "# empty matrix, 0 x 500000000\n",
	})
	readingFolder := "directory"
	if runtime.GOOS == "windows" {
		readingFolder = " function" // Windows says "Incorrect function", and Wine "Invalid function"
	}
	for _, c := range []struct {
		line, says string
		status     int
	}{
		{"matmul a.csv a.csv --device cpu", "7×11", exitFailure},
		{"matmul a.csv absent.csv", "absent.csv", exitFailure},
		{"matmul a.csv b.mtx --device abacus", "abacus", exitFailure},
		{"matmul ab.npz b.mtx", "--member", exitFailure},
		{"convert ab.npz:c", `"a", "b"`, exitFailure},
		{"convert typo.csv", "--header", exitFailure},
		{"convert big.csv --type float32", "overflows float32", exitFailure},
		{"convert a32.npy --max-bytes 0.5KiB", "512 bytes", exitFailure},
		{"convert .", readingFolder, exitFailure},
		{"stats z.csv --device cpu", "real numbers", exitFailure},
		{"svd empty.csv --max-bytes 1MB", "size limit", exitFailure},
		{"stats empty.csv --device cpu", "too large", exitFailure},
		{"matmul a.csv", "A B", exitUsage},
		{"stats a.csv --quantiles 25", "0 to 1", exitUsage},
		{"multiply", "unknown command", exitUsage},
		{"convert a.csv --frob", "--frob", exitUsage},
		{"convert a.csv --type float8", "float8", exitUsage},
		{"convert a.csv --format xlsx", "xlsx", exitUsage},
		{"convert a.csv --max-bytes lots", "--max-bytes", exitUsage},
		{"convert a.csv --decimal dot", "--decimal", exitUsage},
		{"convert a.csv --header --no-header", "contradict", exitUsage},
	} {
		got := execute(t, append(strings.Fields(c.line), "-o", "out.csv")...)
		if got.status != c.status || got.stdout != "" || !strings.Contains(got.stderr, c.says) {
			t.Errorf("%s: got %+v, want status %d and %q", c.line, got, c.status, c.says)
		}
		if content, _ := os.ReadFile("out.csv"); string(content) != "old" {
			t.Fatalf("%s: the old output became %q", c.line, content)
		}
	}
}

func TestOutputIsCheckedBeforeTheInputIsRead(t *testing.T) {
	inFolder(t, nil)
	for _, path := range []string{"out.xlsx", "absent/out.csv"} {
		if got := execute(t, "convert", "absent.csv", "-o", path); got.status == 0 || !strings.Contains(got.stderr, path) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestInterruption(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := executeWith(ctx, "1", "convert", "-"); got.status != exitInterrupted || got.stdout != "" {
		t.Errorf("got %+v", got)
	}
}
