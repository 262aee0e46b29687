package portable

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// wine is a fresh Windows installation, which lasts as long as a test.
type wine struct {
	env    []string
	folder string
}

// startWine is the command that runs a Windows program. It turns off random addresses,
// which now and then put the heap where Windows has a fixed page, so that Wine cannot start.
var startWine = []string{"setarch", "--addr-no-randomize", "wine64"}

func newWine(t *testing.T) *wine {
	t.Helper()
	onlyOnRequest(t)
	const linker = "x86_64-w64-mingw32-ld"
	for _, program := range []string{"wine64", "wineserver", "setarch", "gcc", linker} {
		requireProgram(t, program, "make deps-portable")
	}
	w := &wine{folder: t.TempDir()}
	prefix := filepath.Join(w.folder, "prefix")
	must(t, os.Mkdir(prefix, 0o700))
	// The overrides decline .NET and a browser, and Wine's own imitation of FXC.
	w.env = []string{"WINEPREFIX=" + prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml=;d3dcompiler_47=n"}
	keepSignals := filepath.Join(w.folder, "keep_signals.so")
	command{args: []string{"gcc", "-shared", "-fPIC", "-o", keepSignals, "testdata/keep_signals.c"}}.mustRun(t)
	w.env = append(w.env, "LD_PRELOAD="+keepSignals)
	// A server that stays spares each program the start of Windows's services.
	command{args: []string{"wineserver", "--persistent=60"}, env: w.env}.mustRun(t)
	t.Cleanup(func() {
		// Both fail only if the server of this prefix has gone already.
		_, _ = command{args: []string{"wineserver", "--kill"}, env: w.env}.run(t)
		_, _ = command{args: []string{"wineserver", "--wait"}, env: w.env}.run(t)
	})
	w.command("wineboot", "--init").mustRun(t)

	// Go's runtime takes its random numbers from a library that Wine 8 lacks.
	library := filepath.Join(prefix, "drive_c/windows/system32/bcryptprimitives.dll")
	if _, err := os.Stat(library); err != nil {
		exports := filepath.Join(w.folder, "exports.def")
		must(t, os.WriteFile(exports, []byte("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n"), 0o600))
		command{args: []string{linker, "--shared", "--entry=0", exports, "-o", library}}.mustRun(t)
	}
	return w
}

func (w *wine) command(program string, args ...string) command {
	return command{args: slices.Concat(startWine, []string{program}, args), env: slices.Clone(w.env)}
}

// windowsBuild makes Go compile for Windows.
var windowsBuild = []string{"GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0"}

// build compiles a command for Windows and returns its path.
func (w *wine) build(t *testing.T, pkg string) string {
	t.Helper()
	program := filepath.Join(w.folder, filepath.Base(pkg)+".exe")
	command{args: []string{"go", "build", "-o", program, pkg}, dir: root, env: windowsBuild}.mustRun(t)
	return program
}
