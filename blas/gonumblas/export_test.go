package gonumblas

import "math/rand/v2"

// Sampled is AlwaysOnDevice for the first calls, and then for ever fewer: of n
// calls, about first·(1 + ln(n/first)) go to the device. It is for one goroutine.
func Sampled(first int) Option {
	rng, calls := rand.New(rand.NewPCG(1, 2)), 0
	return func(im *Implementation) {
		im.strict = true
		im.onDevice = func(*job) bool {
			calls++
			return rng.IntN(calls) < first
		}
	}
}
