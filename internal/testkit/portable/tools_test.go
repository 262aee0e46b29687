package portable

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"
)

// requireTool ends a test whose tool is missing, as err says. That is a failure
// in CI and under `make test-portable`, and otherwise a skip.
func requireTool(t *testing.T, err error, cure string) {
	t.Helper()
	switch {
	case err == nil:
	case os.Getenv("CI") != "" || os.Getenv("TILEMAT_TEST_PORTABLE") != "":
		t.Fatalf("%v: run `%s`", err, cure)
	default:
		t.Skipf("%v: run `%s`", err, cure)
	}
}

func requireProgram(t *testing.T, name, cure string) {
	t.Helper()
	_, err := exec.LookPath(name)
	requireTool(t, err, cure)
}

// onlyOnRequest skips a test that is too slow for `make test`.
func onlyOnRequest(t *testing.T) {
	t.Helper()
	if os.Getenv("TILEMAT_TEST_PORTABLE") == "" {
		t.Skip("runs under `make test-portable`")
	}
}

// command is a program to run.
type command struct {
	args []string
	dir  string
	// env adds to the test's environment.
	env []string
	// limit is how long it may take before it counts as hung; 0 means ten minutes.
	limit time.Duration
}

// run returns the command's output. That goes through a file, since Wine's
// background processes would keep a pipe open.
func (c command) run(t *testing.T) (string, error) {
	t.Helper()
	if c.limit == 0 {
		c.limit = 10 * time.Minute
	}
	ctx, cancel := context.WithTimeout(context.Background(), c.limit)
	defer cancel()
	log, err := os.CreateTemp("", "tilemat-output")
	must(t, err)
	defer os.Remove(log.Name())
	defer log.Close()

	cmd := exec.CommandContext(ctx, c.args[0], c.args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.dir, log, log
	cmd.Env = append(cmd.Environ(), c.env...)
	runErr := cmd.Run()
	if ctx.Err() != nil {
		runErr = fmt.Errorf("still running after %v: %w", c.limit, ctx.Err())
	}
	output, err := os.ReadFile(log.Name())
	must(t, err)
	return string(output), runErr
}

func (c command) mustRun(t *testing.T) string {
	t.Helper()
	output, err := c.run(t)
	if err != nil {
		t.Fatalf("%q: %v\n%s", c.args, err, output)
	}
	return output
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// workFolder returns a folder for a test's files. If $TILEMAT_TEST_KEEP names a
// folder, it is made there and outlives the test.
func workFolder(t *testing.T) string {
	t.Helper()
	parent := os.Getenv("TILEMAT_TEST_KEEP")
	if parent == "" {
		return t.TempDir()
	}
	folder, err := os.MkdirTemp(parent, "kernels")
	must(t, err)
	t.Log("the files stay in", folder)
	return folder
}
