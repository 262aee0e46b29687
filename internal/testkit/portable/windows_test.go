package portable

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// notUnderWine names the packages and tests that start Go, Node or a browser,
// which the Windows installation lacks.
var (
	packagesNotUnderWine = []string{"/portable", "/wasmtest"}
	testsNotUnderWine    = []string{
		"TestReadmeProgram", "TestPlaygroundBuildsWithoutNpm", "TestReferenceFollowsTheSources",
		"TestGoAPI", "TestRunTimeImportsHaveNoCycle", "TestAProgramRunsWithoutItsLineTables",
	}
)

// olderDeletion joins Go's package testing. Wine 8 lacks the call by which Go
// removes a test's folder, and does not say so in a way that makes Go fall back.
const olderDeletion = `package testing

import "internal/syscall/windows"

func init() { windows.TestDeleteatFallback = true }
`

// goTest returns the command that builds tests for Windows and runs them on the given devices.
func (w *wine) goTest(t *testing.T, devices string, args ...string) command {
	t.Helper()
	goRoot := strings.TrimSpace(command{args: []string{"go", "env", "GOROOT"}}.mustRun(t))
	source, overlay := filepath.Join(w.folder, "wine.go"), filepath.Join(w.folder, "overlay.json")
	replace, err := json.Marshal(map[string]map[string]string{"Replace": {filepath.Join(goRoot, "src/testing/wine.go"): source}})
	must(t, errors.Join(err, os.WriteFile(source, []byte(olderDeletion), 0o600), os.WriteFile(overlay, replace, 0o600)))
	return command{
		args:  append([]string{"go", "test", "-exec", strings.Join(startWine, " "), "-overlay", overlay, "-vet=off", "-count=1", "-timeout=20m"}, args...),
		dir:   root,
		env:   slices.Concat(w.env, windowsBuild, []string{"TILEMAT_TEST_DEVICES=" + devices}),
		limit: time.Hour,
	}
}

func TestWindows(t *testing.T) {
	w := newWine(t)

	t.Run("faults", func(t *testing.T) {
		output, err := w.goTest(t, "absent", "-run", "TestScatter", "./internal/testkit/drivertest").run(t)
		if err == nil || !strings.Contains(output, `unknown device "absent"`) {
			t.Errorf("a test that fails gave %v:\n%s", err, output)
		}
	})

	t.Run("command line", func(t *testing.T) {
		program, folder := w.build(t, "./cmd/tilemat"), t.TempDir()
		must(t, os.WriteFile(filepath.Join(folder, "a.csv"), []byte("2,1\r\n4,4\r\n"), 0o600))
		must(t, os.WriteFile(filepath.Join(folder, "b.csv"), []byte("4\r\n12\r\n"), 0o600))
		for _, device := range []string{"cpu", "opencl"} {
			solve := w.command(program, "solve", "a.csv", "b.csv", "--device", device, "-o", `.\`+device+".csv")
			solve.dir, solve.limit = folder, 3*time.Minute // the limit catches a hang at exit
			solve.mustRun(t)
			x, err := os.ReadFile(filepath.Join(folder, device+".csv"))
			must(t, err)
			if got := strings.Fields(string(x)); !slices.Equal(got, []string{"1", "2"}) {
				t.Errorf("on %s the solution is %q", device, got)
			}
		}
	})

	// Wine passes OpenCL's calls on to PoCL. The executor's tests exercise the binding, and compile few kernels.
	t.Run("opencl", func(t *testing.T) {
		t.Log(w.goTest(t, "opencl", "./internal/gpu", "./native/...").mustRun(t))
	})

	t.Run("cpu", func(t *testing.T) {
		list := command{args: []string{"go", "list", "./..."}, dir: root, env: windowsBuild}.mustRun(t)
		packages := slices.DeleteFunc(strings.Fields(list), func(name string) bool {
			return slices.ContainsFunc(packagesNotUnderWine, func(part string) bool { return strings.Contains(name, part) })
		})
		t.Log(w.goTest(t, "cpu", append([]string{"-skip", strings.Join(testsNotUnderWine, "|")}, packages...)...).mustRun(t))
	})
}
