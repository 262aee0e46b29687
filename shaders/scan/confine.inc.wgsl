// Keeps a cumulative sum monotonic where its terms are.
//
// The next run or tile starts from end, which the scan of the totals reached by other
// roundings. A sum may lie above end only if it is still to fall, and below only if it
// is still to rise. Otherwise it is there by rounding, and becomes end.
fn confine(sum: T, end: T, falls: bool, rises: bool) -> T {
  let strays = (!falls && T_lt_numbers(end, sum)) || (!rises && T_lt_numbers(sum, end));
  return select(sum, end, strays && T_is_finite(end));
}
