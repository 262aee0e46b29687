package simd

//go:noescape
func runNEON(r routine, p *args)

func vectorSets() []*Set { return []*Set{newSet("NEON", shapes.neon, 32, 256, 256<<10)} }

func (*Set) run(r routine, p *args) { runNEON(r, p) }
