package kernel

import "strings"

// accessor returns the function of o called member, or "" if there is none.
// The package's doc lists them; fetch and deposit are load and store before Conj.
func (k *definition) accessor(o *operand, member string) string {
	function := func(signature, body string) string {
		return Expand("fn $0_$1$2 {\n$3\n}\n", o.name, member, signature, strings.TrimSuffix(body, "\n"))
	}
	// Only complex operands need a layer that conjugates.
	conjugates := o.elem.IsComplex() && (strings.HasPrefix(member, "load") || strings.HasPrefix(member, "store"))
	own := func(body string) string { return Expand(body, o.name) }
	either := func(first bool, a, b string) string {
		if first {
			return own(a)
		}
		return own(b)
	}
	switch member {
	case "load", "fetch":
		return function("(at: u32) -> T", either(conjugates, "  return T_flip($0_fetch(at), p.$0_conj);", k.rawLoad(o)))
	case "store", "deposit":
		return function("(at: u32, v: T)", either(conjugates, "  $0_deposit(at, T_flip(v, p.$0_conj));", k.rawStore(o)))
	case "load4", "fetch4":
		return function("(at: u32) -> T4", either(conjugates, "  return T_flip4($0_fetch4(at), p.$0_conj);", k.rawLoad4(o)))
	case "store4", "deposit4":
		return function("(at: u32, v: T4)", either(conjugates, "  $0_deposit4(at, T_flip4(v, p.$0_conj));", k.rawStore4(o)))
	case "index":
		return function("(batch: u32, i: u32, j: u32) -> u32", own(
			"  return p.$0_offset + batch * p.$0_batch + i * p.$0_row + j * p.$0_col")+
			either(o.structured, " + p.$0_rowtri * triangle_number(i) + p.$0_coltri * triangle_number(j);", ";"))
	case "stored":
		return function("(i: u32, j: u32) -> bool", either(o.structured, structuredStored, "  return true;"))
	case "get":
		return function("(batch: u32, i: u32, j: u32) -> T", either(o.structured, structuredGet, "  return $0_load($0_index(batch, i, j));"))
	case "set":
		return function("(batch: u32, i: u32, j: u32, v: T)", either(o.structured, structuredSet, "  $0_store($0_index(batch, i, j), v);"))
	}
	return ""
}

const structuredStored = `  let diagonal = bitcast<i32>(j - i);
  return diagonal >= bitcast<i32>(p.$0_lo) && diagonal <= bitcast<i32>(p.$0_hi) && (i != j || p.$0_unit == 0u);`

// Mirror is 0 for zeros, 1 for symmetric and 2 for Hermitian.
const structuredGet = `  let mirrored = !$0_stored(i, j);
  if (mirrored && (p.$0_mirror == 0u || !$0_stored(j, i))) {
    if (i == j && p.$0_unit != 0u) { return T_one(); }
    return T();
  }
  let v = $0_load($0_index(batch, select(i, j, mirrored), select(j, i, mirrored)));
  if (p.$0_mirror == 2u && i == j) { return T_from_real(T_re(v)); }
  if (p.$0_mirror == 2u && mirrored) { return T_conj(v); }
  return v;`

const structuredSet = `  if ($0_stored(i, j)) {
    $0_store($0_index(batch, i, j), select(v, T_from_real(T_re(v)), p.$0_mirror == 2u && i == j));
  }`

// scalarAccessor returns the function that puts a scalar together from its words.
func scalarAccessor(s scalar) string {
	words := s.elem.Size() / 4
	bits := List(words, func(i int) string { return Expand("p.$0_$1", s.name, i) })
	if words > 1 {
		bits = Expand("vec$0u($1)", words, bits)
	}
	return Expand("fn $0_value() -> T { return T_from_bits($1); }\n", s.name, bits)
}
