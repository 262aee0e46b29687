//go:build !js

package core

import (
	"runtime/metrics"
	"time"
)

// awaitCleanups waits for the cleanups that are queued now. They run on threads of
// their own, which a busy machine may hold up for longer than any count of yields.
// The wait is bounded, since another package's cleanup may block.
func awaitCleanups() {
	counts := []metrics.Sample{{Name: "/gc/cleanups/queued:cleanups"}, {Name: "/gc/cleanups/executed:cleanups"}}
	metrics.Read(counts)
	queued, deadline := counts[0].Value.Uint64(), time.Now().Add(250*time.Millisecond)
	for counts[1].Value.Uint64() < queued && time.Now().Before(deadline) {
		time.Sleep(50 * time.Microsecond)
		metrics.Read(counts[1:])
	}
}
