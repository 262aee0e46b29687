package simd

import "golang.org/x/sys/cpu"

//go:noescape
func runAVX2(r routine, p *args)

//go:noescape
func runAVX512(r routine, p *args)

// secondLevelKiB returns the size of a core's second-level cache, or 0.
func secondLevelKiB() int

func vectorSets() []*Set {
	// Every processor with these two also has F16C.
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	cache := min(max(secondLevelKiB(), 256), 2048) << 10 / 2
	avx2 := newSet("AVX2", shapes.avx2, 32, 256, cache)
	if !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ {
		return []*Set{avx2}
	}
	avx512 := newSet("AVX-512", shapes.avx512, 64, 256, cache)
	avx512.narrower = avx2
	return []*Set{avx512, avx2}
}

func (s *Set) run(r routine, p *args) {
	if s.width == shapes.avx512.width {
		runAVX512(r, p)
	} else {
		runAVX2(r, p)
	}
}
