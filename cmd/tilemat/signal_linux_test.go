package main

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func TestHangupLeavesNoTemporaryFile(t *testing.T) {
	const variable = "TILEMAT_TEST_HANGUP"
	if line := os.Getenv(variable); line != "" { // this is the child
		os.Args = strings.Fields(line)
		main()
	}
	if signal.Ignored(syscall.SIGHUP) {
		t.Skip("the child would ignore SIGHUP too")
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	watch, err := unix.InotifyInit1(unix.IN_CLOEXEC)
	if err == nil {
		_, err = unix.InotifyAddWatch(watch, folder, unix.IN_CREATE)
	}
	if err != nil {
		t.Skip("cannot watch a folder:", err)
	}
	defer func() { _ = unix.Close(watch) }()

	// A few bytes describe a matrix that takes seconds to write.
	child := exec.CommandContext(t.Context(), self, "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), variable+"=tilemat convert - -o out.csv.gz")
	child.Dir, child.Stdin = folder, strings.NewReader("%%MatrixMarket matrix coordinate real general\n8000 8000 0\n")
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() {
		err := child.Wait()
		_ = os.Mkdir(filepath.Join(folder, "ended"), 0o700) // ends the watch, should the child make no file
		ended <- err
	}()
	if _, err := unix.Read(watch, make([]byte, 4096)); err != nil {
		t.Fatal(err)
	}
	_ = child.Process.Signal(syscall.SIGHUP)
	err = <-ended
	if left, _ := os.ReadDir(folder); len(left) != 1 || child.ProcessState.ExitCode() != exitInterrupted {
		t.Errorf("got %v, and the files %v", err, left)
	}
}
