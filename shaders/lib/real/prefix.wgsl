// A cumulative sum within one block of a line: start + part, where part is the sum of
// the block's terms so far and total that of them all.
//
// The next block starts from end, which is start + total summed in another order, and
// so rounded otherwise. The result is therefore kept on the side of end on which part
// is of total. No step then goes against its term, even from one block to the next.
fn T_prefix(start: T, part: T, total: T, end: T) -> T {
  let sum = T_fence(T_add(start, part));
  let too_high = T_lt_numbers(end, sum) && !T_lt_numbers(total, part);
  let too_low = T_lt_numbers(sum, end) && !T_lt_numbers(part, total);
  return select(sum, end, (too_high || too_low) && T_is_finite(total) && T_is_finite(end));
}
