// What the kernels for small problems share. A team of p.team_size lanes takes a member, and
// keeps it in p.room elements of workgroup memory. A workgroup has p.teams teams, which run in
// step, so a member's arithmetic never depends on the others.
//
// Direct3D's FXC takes any value that a divergent loop has read for divergent, so the loops
// around barriers count down from parameters that nothing else reads.

var<workgroup> memory: array<T, MEMORY>;
// Each team's verdict so far. A later one stands only if it is greater.
var<workgroup> verdicts: array<atomic<u32>, LANES>;
// A value for each lane to show to its team.
var<workgroup> shown: array<R, LANES>;

// The lanes of a team start at first, and its memory at base. A lane without a member has a
// rank past the end of all loops, and so only keeps to the barriers.
struct Team { member: u32, rank: u32, first: u32, base: u32 }

const IDLE = 0x40000000u;

// Greater than any verdict, since an input that is not finite comes before all else.
const BAD_INPUT = 100u;

fn join_team(group: u32, lane: u32) -> Team {
  let slot = lane / p.team_size;
  let member = group * p.teams + slot;
  atomicStore(&verdicts[lane], SOLVED);
  workgroupBarrier();
  if ((slot >= p.teams) | (member >= p.members)) { return Team(0u, IDLE, 0u, 0u); }
  return Team(member, lane % p.team_size, slot * p.team_size, slot * p.room);
}

fn report(team: Team, verdict: u32) { atomicMax(&verdicts[team.first], verdict); }

fn store_verdict(team: Team) {
  workgroupBarrier();
  if (team.rank == 0u) {
    let verdict = atomicLoad(&verdicts[team.first]);
    status_set(team.member, 0u, 0u, i32(select(verdict, NOT_FINITE, verdict == BAD_INPUT)));
  }
}

fn require_finite(team: Team, finite: bool) {
  if (!finite) { report(team, BAD_INPUT); }
}

// T_ldexp, but in a native type by products, which are far quicker to compile and to run.
// Three powers of 2 reach from any value to overflow or to 0.
fn scaled(v: T, n: i32) -> T {
  $if T.emulated
  return T_ldexp(v, n);
  $else
  var rest = n;
  var product = v;
    $for step in 0..3
  let part${step} = clamp(rest, 1 - R_BIAS, R_BIAS);
  product = T_fence(T_scale(product, R_from_words(vec2u(0u, u32(R_BIAS + part${step}) << R_FRACTION_BITS))));
  rest -= part${step};
    $end
  return product;
  $end
}

fn scaled_size(size: R, n: i32) -> R { return T_re(scaled(T_from_real(size), n)); }

// Returns v·2ⁿ as an element of a result. A method that takes more care may avoid an overflow.
fn unscaled(team: Team, v: T, n: i32) -> T {
  let result = scaled(v, n);
  if (!T_is_finite(result)) { report(team, UNDECIDED); }
  return result;
}

// The larger of two magnitudes, whose bits are in their order.
fn larger(a: R, b: R) -> R { return select(a, b, u64_lt(R_words(a), R_words(b))); }

// max(|re|, |im|), which cannot overflow.
fn magnitude(v: T) -> R { return ${T.complex ? "larger(R_abs(T_re(v)), R_abs(T_im(v)))" : "T_abs(v)"}; }

// The largest of the magnitudes that the first count lanes of a team give. All lanes must call it.
fn team_maximum(team: Team, count: u32, size: R) -> R {
  if (team.rank < count) { shown[team.first + team.rank] = size; }
  workgroupBarrier();
  var most = R();
  for (var i = 0u; i < select(count, 0u, team.rank == IDLE); i++) { most = larger(most, shown[team.first + i]); }
  workgroupBarrier();
  return most;
}

// Where element (i, j) lies, in a matrix by rows. The stride is odd, which spreads a column over the banks.
fn at(team: Team, i: u32, j: u32) -> u32 { return team.base + i * p.stride + j; }

// The innermost loops take several elements at a time, and load them all before they store any.
// Their indices are signed, which lets an OpenCL compiler fold the offsets into its instructions.
// A loop has PASSES: one for whole batches, and one for the elements that are left.
$let PASSES = T.vector && !software ? 2 : 1
$let together(pass) = pass + 1 < PASSES ? 4 : 1
