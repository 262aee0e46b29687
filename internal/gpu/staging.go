package gpu

import (
	"math/bits"
	"runtime"
	"sync"
)

// Staging keeps the host-visible buffers that downloads have finished with, as
// making one costs more than the copy that it serves. The zero value is empty,
// and safe for concurrent use.
type Staging struct {
	mu    sync.Mutex
	idle  map[int][]any
	bytes int
}

const maxStagingBytes = 512 << 20

// StagingSize returns the size of staging buffer that carries size bytes.
func StagingSize(size int) int { return max(4096, 1<<bits.Len(uint(size-1))) }

// Take returns a kept buffer of the given StagingSize, or nil.
func (s *Staging) Take(size int) any {
	s.mu.Lock()
	defer s.mu.Unlock()
	list := s.idle[size]
	if len(list) == 0 {
		return nil
	}
	s.idle[size] = list[:len(list)-1]
	s.bytes -= size
	return list[len(list)-1]
}

// Keep stores a buffer, or reports false if enough are kept already.
func (s *Staging) Keep(buffer any, size int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.bytes+size > maxStagingBytes {
		return false
	}
	if s.idle == nil {
		s.idle = map[int][]any{}
	}
	s.idle[size] = append(s.idle[size], buffer)
	s.bytes += size
	return true
}

// Drain hands every kept buffer to release.
func (s *Staging) Drain(release func(buffer any)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, list := range s.idle {
		for _, buffer := range list {
			release(buffer)
		}
	}
	s.idle, s.bytes = nil, 0
}

// Copy is copy on several threads, as one alone moves less than PCIe does.
func Copy(dst, src []byte) {
	const leastPerThread, maxThreads, page = 1 << 20, 8, 4096
	size := min(len(dst), len(src))
	threads := min(size/leastPerThread, maxThreads)
	if threads > 1 {
		threads = min(threads, runtime.GOMAXPROCS(0))
	}
	if threads <= 1 {
		copy(dst, src)
		return
	}
	perThread := (size/threads + page) &^ (page - 1)
	var group sync.WaitGroup
	for at := perThread; at < size; at += perThread {
		group.Go(func() { copy(dst[at:min(at+perThread, size)], src[at:]) })
	}
	copy(dst[:perThread], src)
	group.Wait()
}
