// The product without tiles, for shapes in which little is read twice: matrix times
// vector, dot products, and small matrices. Each element of C is one sum over k,
// which a team of invocations computes straight from global memory.

$include "job.inc.wgsl"

$if a.wide
// Single halves are too small to keep memory busy, so a term is four values of k.
fn first_term(job: Job) -> u32 { return job.begin / 4u; }
fn end_of_terms(job: Job) -> u32 { return job.end / 4u; }

fn add_term(job: Job, k: u32, sum: T) -> T {
  let a = a_load4(a_index(job.a, job.row, 4u * k));
  let b = b_load4(b_index(job.b, job.col, 4u * k));
  return madd(a.w, b.w, madd(a.z, b.z, madd(a.y, b.y, madd(a.x, b.x, sum))));
}
$else
fn first_term(job: Job) -> u32 { return job.begin; }
fn end_of_terms(job: Job) -> u32 { return job.end; }
fn add_term(job: Job, k: u32, sum: T) -> T { return madd(a_get(job.a, job.row, k), b_get(job.b, job.col, k), sum); }
$end

$include "teams.inc.wgsl"
