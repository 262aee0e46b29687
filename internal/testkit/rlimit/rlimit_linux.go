// Package rlimit limits the memory of a test's own process, as the shell's ulimit does.
package rlimit

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
)

// AddressSpace does what ulimit -v does until the test ends, and leaves so many bytes free.
func AddressSpace(tb testing.TB, free int64) {
	tb.Helper()
	set(tb, syscall.RLIMIT_AS, ProcessBytes(tb, "VmSize")+free)
}

// Data does what ulimit -d does until the test ends, and leaves so many bytes free.
func Data(tb testing.TB, free int64) {
	tb.Helper()
	set(tb, syscall.RLIMIT_DATA, ProcessBytes(tb, "VmData")+free)
}

// ProcessBytes returns one of the sizes that Linux reports of this process, such as VmSize.
func ProcessBytes(tb testing.TB, name string) int64 {
	tb.Helper()
	status, err := os.ReadFile("/proc/self/status")
	must(tb, err)
	_, rest, _ := strings.Cut(string(status), name+":")
	var kibibytes int64
	_, err = fmt.Sscan(rest, &kibibytes)
	must(tb, err)
	return kibibytes << 10
}

func set(tb testing.TB, resource int, bytes int64) {
	tb.Helper()
	var old syscall.Rlimit
	must(tb, syscall.Getrlimit(resource, &old))
	must(tb, syscall.Setrlimit(resource, &syscall.Rlimit{Cur: uint64(bytes), Max: old.Max}))
	tb.Cleanup(func() { must(tb, syscall.Setrlimit(resource, &old)) })
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
