package hostmem

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
)

// processBytes returns one of the sizes that Linux reports of this process, such as VmSize.
func processBytes(t *testing.T, name string) int64 {
	t.Helper()
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(status), name+":")
	var kibibytes int64
	if _, err := fmt.Sscan(rest, &kibibytes); err != nil {
		t.Fatal(err)
	}
	return kibibytes << 10
}

// setUlimit sets the limit on a resource until the test ends.
func setUlimit(t *testing.T, resource int, bytes int64) {
	t.Helper()
	var old syscall.Rlimit
	if err := syscall.Getrlimit(resource, &old); err != nil {
		t.Fatal(err)
	}
	set := func(limit syscall.Rlimit) {
		if err := syscall.Setrlimit(resource, &limit); err != nil {
			t.Fatal(err)
		}
	}
	set(syscall.Rlimit{Cur: uint64(bytes), Max: old.Max})
	t.Cleanup(func() { set(old) })
}

// A thread can start at any moment, and ends the program if it finds no room for its stack.
func TestCheckingForRoomLeavesTheHeadroom(t *testing.T) {
	for counted, resource := range map[string]int{"VmSize": syscall.RLIMIT_AS, "VmData": syscall.RLIMIT_DATA} {
		t.Run(counted, func(t *testing.T) {
			size := processBytes(t, "VmSize")
			// The peak shows only what passes all earlier ones.
			free := processBytes(t, "VmPeak") - size + 2*headroom
			setUlimit(t, resource, processBytes(t, counted)+free)
			if canGrow(nil, free+headroom/4) || !canGrow(nil, free-headroom*3/4) {
				t.Errorf("canGrow does not see that %d MiB are free", free>>20)
			}
			if least := free - (processBytes(t, "VmPeak") - size); least < headroom*7/8 {
				t.Errorf("at one moment, only %d MiB were free", least>>20)
			}
		})
	}
}
