package gemm

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// The product without tiles, for shapes in which little is read twice: matrix
// times vector, dot products, and batches of tiny matrices. Each element of C is
// summed by a team of invocations, whose sums meet in a tree. Either a team's
// members or the teams are neighbours, whichever makes their loads contiguous.

// share says how a workgroup divides into teams.
type share struct {
	lanes, team int
	// alongK makes the members of a team neighbours.
	alongK bool
}

// directUnroll is the count of terms that an invocation loads at once. Memory's
// latency is hidden only with that many bytes in flight.
const directUnroll = 8

// softwareLoop bounds an invocation's terms on a software GPU: lavapipe ends a
// kernel's loops, without an error, after 65535 rounds in all.
const softwareLoop = 1 << 14

// threads returns how many invocations keep the device's memory busy.
func (p *Planner) threads() int { return p.Units() * 2048 }

// teams returns the share for a count of sums, each of so many terms.
func (p *Planner) teams(sums, terms int, alongK bool) share {
	s := share{lanes: p.Lanes(), alongK: alongK}
	s.team = min(kernel.FloorPow2(max(p.threads()/sums, 1, warp*kernel.Bit(alongK))), kernel.FloorPow2(max(terms/4, 1)))
	neighbours := 1
	if !alongK {
		neighbours = min(warp, 1<<kernel.CeilLog2(sums))
		// Larger workgroups often save splitting.
		if s.team*neighbours >= 1024 && !p.Software() {
			s.lanes = min(1024, kernel.FloorPow2(p.Info.Limits.MaxInvocations))
		}
	}
	s.team = min(s.team, s.lanes/neighbours)
	return s
}

// shareOut picks the teams for g, and splits it if they cannot fill the device.
func (p *Planner) shareOut(g *product) share {
	m, n, k := g.shape()
	sums := g.batch * m * n
	s := p.teams(sums, g.depth(), n == 1 || m == 1 && kernel.Abs(g.b.ColStride) <= kernel.Abs(g.b.RowStride))
	if g.b.Storage != nil && g.b.Storage.Mirror != driver.Zeros && n > 1 {
		// Half of it is read across its lines, so neither direction may be long.
		s.alongK, s.team = true, min(s.team, 8)
	}
	// A second launch must save more rounds of loads than it costs.
	if terms := g.depth() / s.team; terms >= 16*directUnroll && g.depth() == k && sums*s.team < p.threads()/3 {
		g.splits = max(min(p.threads()/sums/s.team, terms/(2*directUnroll)), 1)
	}
	p.boundLoops(g, g.depth()/s.team)
	return s
}

// boundLoops splits g further if a software GPU's invocations would each have too many terms.
func (p *Planner) boundLoops(g *product, terms int) {
	if !p.Software() {
		return
	}
	most := softwareLoop
	if t := g.c.Type; t.IsComplex() && p.Emulated(t) {
		most /= 8 // each multiply-add is a loop itself, and a tile has four to a term
	}
	g.splits = max(g.splits, kernel.CeilDiv(terms, most))
}

func (p *Planner) multiplyDirect(g *product, s share) {
	// Single halves are too small to keep memory busy.
	wide := g.a.Type == driver.Float16 && s.alongK && g.table == nil && g.ops() >= kernel.LargeWork && kernel.WideRows(&g.a) && kernel.WideRows(&g.b)
	first := p.firstPass(g)
	k := p.NamedKernel("gemv", g.c.Type)
	bindProduct(k, &first, [3]bool{wide, wide, false})
	p.launchTeams(k, &first, s, g.ops()*kernel.ElementWork/2, [...]string{productTerms, wideTerms}[kernel.Bit(wide)])
	p.addSplits(g, &first.c)
}

const productTerms = `fn first_term(job: Job) -> u32 { return job.begin; }
fn last_term(job: Job) -> u32 { return job.end; }
fn add_term(job: Job, k: u32, sum: T) -> T { return madd(a_get(job.a, job.row, k), b_get(job.b, job.col, k), sum); }
`

const wideTerms = `fn first_term(job: Job) -> u32 { return job.begin / 4u; }
fn last_term(job: Job) -> u32 { return job.end / 4u; }
fn add_term(job: Job, k: u32, sum: T) -> T {
  let a = a_load4(a_index(job.a, job.row, 4u * k));
  let b = b_load4(b_index(job.b, job.col, 4u * k));
  return madd(a.w, b.w, madd(a.z, b.z, madd(a.y, b.y, madd(a.x, b.x, sum))));
}
`

const splitTerms = `fn first_term(job: Job) -> u32 { return job.nth * p.terms; }
fn last_term(job: Job) -> u32 { return (job.nth + 1u) * p.terms; }
fn add_term(job: Job, k: u32, sum: T) -> T { return T_add(sum, a_get(k * p.step_a, job.row, job.col)); }
`

// addSplits finishes g from its partial results, if it was split. They lie as a batch does.
func (p *Planner) addSplits(g *product, partial *driver.Operand) {
	if g.splits == 1 {
		return
	}
	m, n, _ := g.shape()
	whole := *g
	whole.a, whole.b, whole.splits = *partial, *partial, 1
	k := p.NamedKernel("gemm_splits", g.c.Type)
	bindProduct(k, &whole, [3]bool{})
	k.Param("terms", g.splits)
	sums := g.batch * m * n
	p.launchTeams(k, &whole, p.teams(sums, g.splits, false), float64(sums)*float64(g.splits)*kernel.ElementWork, splitTerms)
}

// launchTeams runs the kernel over the terms that a text defines.
func (p *Planner) launchTeams(k *kernel.Kernel, g *product, s share, ops float64, terms string) {
	sums, teams := g.batch*g.splits*g.c.Rows*g.c.Cols, s.lanes/s.team
	memberShift, teamShift := kernel.CeilLog2(teams), 0
	if s.alongK {
		memberShift, teamShift = 0, kernel.CeilLog2(s.team)
	}
	unroll := directUnroll
	if p.Software() || p.Emulated(g.c.Type) {
		unroll = 1
	}
	k.Variant(unroll)
	k.Param("sums", sums)
	k.Param("team", s.team)
	k.Param("teams", teams)
	k.Param("member_shift", memberShift)
	k.Param("team_shift", teamShift)
	k.LaunchText(kernel.CeilDiv(sums, teams), s.lanes, ops, func(w *kernel.Writer) {
		writeJob(w, g)
		writeMerge(w, g)
		w.Put(terms)
		writeTeams(w, unroll)
	})
}

func writeTeams(w *kernel.Writer, unroll int) {
	w.Put(`var<workgroup> sums: array<T, LANES>;

fn run(group: u32, lane: u32) {
  let member = (lane >> p.member_shift) & (p.team - 1u);
  let at = group * p.teams + ((lane >> p.team_shift) & (p.teams - 1u));
  let line = min(at, p.sums - 1u) / p.n;
  let nth = line / p.m;
  let job = job_at(nth, line - nth * p.m, min(at, p.sums - 1u) - line * p.n, 1u, 1u);
  let live = at < p.sums && wanted(job, 1u, 1u);
  let end = select(0u, last_term(job), live);
  var k = first_term(job) + member;
  var sum = T();`)
	if unroll > 1 {
		w.Put("  #pragma unroll 1\n  for (; k + $0u * p.team < end; k += $1u * p.team) {", unroll-1, unroll)
		for i := range unroll {
			w.Put("    sum = add_term(job, k + $0u * p.team, sum);", i)
		}
		w.Put("  }")
	}
	w.Put(`  for (; k < end; k += p.team) { sum = add_term(job, k, sum); }

  for (var apart = p.team >> 1u; apart > 0u; apart >>= 1u) {
    if (member >= apart && member < 2u * apart) { sums[lane] = sum; }
    workgroupBarrier();
    if (member < apart) { sum = T_add(sum, sums[lane + (apart << p.member_shift)]); }
  }
  if (live && member == 0u) {
    sum = T_mul(job.alpha, sum);
    if (!T_is_zero(job.beta)) { sum = with_old(job, job.row, job.col, sum); }
    put(job, job.row, job.col, sum);
  }
}`)
}
