package simd

import "golang.org/x/sys/cpu"

//go:noescape
func runAVX2(r routine, p *args)

//go:noescape
func runAVX512(r routine, p *args)

// cpuidECX returns what the CPUID instruction leaves in ECX.
func cpuidECX(leaf uint32) uint32

// panelCache returns how many bytes of panels a kernel can read at its full speed.
func panelCache() int {
	const vendorLeaf, cacheLeaf, endOfAMD = 0, 0x80000006, 'c' | 'A'<<8 | 'M'<<16 | 'D'<<24
	if cpuidECX(vendorLeaf) == endOfAMD {
		return 1 << 20 // AMD's third-level cache keeps up too.
	}
	secondLevel := min(max(int(cpuidECX(cacheLeaf)>>16), 256), 2048) << 10
	return secondLevel / 2
}

func vectorSets() []*Set {
	// Every processor with these two also has F16C.
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	cache := panelCache()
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
