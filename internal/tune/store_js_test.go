//go:build js

package tune_test

import (
	"syscall/js"
	"testing"

	"github.com/tilemat/tilemat/internal/tune"
)

func TestStore(t *testing.T) {
	inPage := !js.Global().Get("document").IsUndefined()
	place, err := tune.Save(someGPU, version1)
	if err != nil || (place == "localStorage") != inPage {
		t.Fatalf("saved to %q: %v", place, err)
	}
	if inPage {
		// Later releases must look under the same key.
		const key = "tilemat-tuning-opencl-3957609143"
		if item := js.Global().Get("localStorage").Call("getItem", key); item.String() != version1 {
			t.Errorf("localStorage has %v under %s", item, key)
		}
	}
	if got := restored(someGPU); (got != nil) != inPage || inPage && *got != *version1Tiles() {
		t.Errorf("restored %v", got)
	}
}
