// The second pass of a product whose inner dimension was split. It adds the partial
// results in a fixed order, so that the bits do not depend on timing, and applies alpha
// and beta. The operand a holds them as a batch: p.terms of them for each member of C.

$include "job.inc.wgsl"

fn first_term(job: Job) -> u32 { return job.number * p.terms; }
fn end_of_terms(job: Job) -> u32 { return (job.number + 1u) * p.terms; }
fn add_term(job: Job, k: u32, sum: T) -> T { return T_add(sum, a_get(k * p.step_a, job.row, job.col)); }

$include "teams.inc.wgsl"
