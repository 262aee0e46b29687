//go:build !amd64 && !arm64 && !js

package simd

func vectorSets() []*Set { return nil }

// run is never reached, as the portable set leaves nothing to a routine.
func (*Set) run(routine, *args) {}
