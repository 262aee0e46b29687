package hostmem

import (
	"testing"

	"github.com/tilemat/tilemat/internal/testkit/rlimit"
)

// A thread can start at any moment, and ends the program if it finds no room for its stack.
func TestCheckingForRoomLeavesTheHeadroom(t *testing.T) {
	for name, limit := range map[string]func(testing.TB, int64){"address space": rlimit.AddressSpace, "data": rlimit.Data} {
		t.Run(name, func(t *testing.T) {
			size := rlimit.ProcessBytes(t, "VmSize")
			// The peak shows only what passes all earlier ones.
			free := rlimit.ProcessBytes(t, "VmPeak") - size + 2*headroom
			limit(t, free)
			if canGrow(nil, free+headroom/4) || !canGrow(nil, free-headroom*3/4) {
				t.Errorf("canGrow does not see that %d MiB are free", free>>20)
			}
			if least := free - (rlimit.ProcessBytes(t, "VmPeak") - size); least < headroom*7/8 {
				t.Errorf("at one moment, only %d MiB were free", least>>20)
			}
		})
	}
}
