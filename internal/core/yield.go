package core

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"
)

// lastYield is when the event loop was last let run, in Unix milliseconds.
var lastYield atomic.Int64

// Yield returns the context's error. In wasm it also lets the event loop run
// every few tens of milliseconds, since nothing could cancel the context
// otherwise. So, like any wait, it must not be called from an export.
func Yield(ctx context.Context) error {
	if ctx == nil {
		return errNoContext
	}
	if runtime.GOOS == "js" && ctx.Done() != nil && time.Now().UnixMilli()-lastYield.Load() > 40 {
		time.Sleep(time.Millisecond)
		lastYield.Store(time.Now().UnixMilli())
	}
	return ctx.Err()
}
