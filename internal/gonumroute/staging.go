package gonumroute

import (
	"sync"
	"time"

	"github.com/tilemat/tilemat/internal/hostmem"
)

// staging keeps the largest array that a transfer has passed through, as clearing a new
// one takes longer than the transfer. A weak pointer would not do: gonum allocates a
// matrix in most of its calls, so a garbage collection falls between any two large ones.
type staging struct {
	mu     sync.Mutex
	spare  []uint64
	expiry *time.Timer
}

const (
	// leastKeptWords is the least size that is dear to allocate.
	leastKeptWords = 1 << 13
	// keepTime is how long an array is kept without being used.
	keepTime = 10 * time.Second
)

// take returns so many words, with any contents.
func (s *staging) take(count int) ([]uint64, error) {
	if count >= leastKeptWords {
		if words := s.takeSpare(count); words != nil {
			return words, nil
		}
	}
	return hostmem.Make[uint64](count)
}

// takeSpare gives up the spare array, if it has so many words.
func (s *staging) takeSpare(count int) (words []uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cap(s.spare) >= count {
		words, s.spare = s.spare[:count], nil
	}
	return words
}

func (s *staging) keep(words []uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cap(words) < max(leastKeptWords, cap(s.spare)) {
		return
	}
	s.spare = words
	if s.expiry == nil {
		s.expiry = time.AfterFunc(keepTime, func() { s.takeSpare(0) })
	} else {
		s.expiry.Reset(keepTime)
	}
}
