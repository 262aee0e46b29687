package gemm

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
	"github.com/tilemat/tilemat/shaders/reduce"
)

// The emulated float64 product, by the second scheme of Ozaki, Uchino and Imamura.
//
// Each row of A and column of B is scaled by a power of two to integers of about
// 56 bits. Their exact product is found modulo sixteen coprime numbers up to 256,
// by as many products of bytes on the tiled kernel, and put together by the
// Chinese remainder theorem. The scaling is all that loses digits. A seventeenth
// product, of the leading seven bits, bounds |A|·|B| from below, and so tells for
// each element whether that loss is within an eighth of an ordinary product's
// error bound. An element that fails, or meets NaN or Inf, is summed in plain
// emulated arithmetic instead. A complex product is a real one twice as deep and wide.

// moduli multiply to 2^125.4.
var moduli = [...]int64{256, 255, 253, 251, 247, 241, 239, 233, 229, 227, 223, 217, 211, 199, 197, 193}

const (
	// planes counts the residues and the leading bits.
	planes = len(moduli) + 1
	// productBits keeps a sum of products below 0.4 of the moduli's product.
	productBits = 124
	// maxOzakiDepth keeps sums of products of bytes inside an int32.
	maxOzakiDepth = 1 << 15
	// minOzakiSide is where splitting and recombining start to repay.
	minOzakiSide = 32
	// ozakiScratch bounds each of the three scratch buffers; the least block of
	// the deepest product fits in minOzakiScratch.
	ozakiScratch    = 320 << 20
	minOzakiScratch = 16 << 20
)

func (p *Planner) suitsOzaki(g *product) bool {
	m, n, k := g.shape()
	if p.Software() && g.c.Type.IsComplex() && k > softwareLoop/2 {
		return false // the plain sum of an element cannot be split
	}
	return p.Emulated(g.c.Type) && g.batch == 1 && g.table == nil && p.Info.Limits.MaxBuffer >= minOzakiScratch &&
		min(m, n, k) >= minOzakiSide && k <= maxOzakiDepth && 4*g.depth() >= k && g.ops() >= 1<<22
}

// ozaki is a product in progress, one block of C at a time.
type ozaki struct {
	*product
	// parts is 2 for a complex product; words counts the packed bytes of a line.
	parts, words, bits int
	// peaks holds the greatest magnitude in each line of a and of b.
	peaks [2]driver.Operand
}

func (p *Planner) multiplyOzaki(g *product) {
	m, n, k := g.shape()
	z := ozaki{product: g, parts: 1 + kernel.Bit(g.c.Type.IsComplex())}
	z.words = kernel.CeilDiv(k*z.parts, 4)
	z.bits = min((productBits-kernel.CeilLog2(k*z.parts))/2, 62)
	z.peaks = [2]driver.Operand{p.linePeaks(&g.a), p.linePeaks(&g.b)}

	room := min(p.Info.Limits.MaxBuffer, ozakiScratch) / (4 * planes)
	rows, cols := roundUp4(m), roundUp4(n)
	for max(rows, cols*z.parts)*z.words > room || rows*cols*z.parts > room {
		if rows >= cols*z.parts {
			rows = roundUp4(rows / 2)
		} else {
			cols = roundUp4(cols / 2)
		}
	}
	left, right, sums := p.planesOf(z.words, rows).T(), p.planesOf(z.words, cols*z.parts).T(), p.planesOf(rows, cols*z.parts)
	for i := 0; i < m; i += rows {
		left.Rows = min(rows, m-i)
		p.splitLines(&z, 0, i, &left)
		for j := 0; j < n; j += cols {
			right.Rows = min(cols, n-j) * z.parts
			if i == 0 || cols < n {
				p.splitLines(&z, 1, j, &right)
			}
			sums.Rows, sums.Cols = left.Rows, right.Rows
			if s := g.c.Storage; s != nil && z.parts == 1 {
				sums.Storage = &driver.Storage{Lo: s.Lo + i - j, Hi: s.Hi + i - j}
			}
			bytes := newProduct(&driver.Gemm{C: sums, A: left, B: right.T(), Alpha: 1})
			bytes.madd = [...]string{"c + dot_bytes(a, b)", "c + dot4I8Packed(bitcast<u32>(a), bitcast<u32>(b))"}[kernel.Bit(p.Info.PackedDot)]
			p.multiply(&bytes)
			p.recombine(&z, i, j, &sums)
		}
	}
}

func roundUp4(n int) int { return kernel.CeilDiv(n, 4) * 4 }

// planesOf returns scratch for a batch of one integer matrix for each plane.
func (p *Planner) planesOf(rows, cols int) driver.Operand {
	return p.TempBatch(driver.Int32, planes, rows, cols)
}

func (p *Planner) linePeaks(o *driver.Operand) driver.Operand {
	op := &driver.Reduce{Dst: p.Temp(driver.Float64, o.Rows, 1), Rows: o.Rows, Cols: o.Cols, Axis: driver.PerRow, Kind: driver.Max}
	e := &op.Expr
	x := e.Load(*o)
	if size := e.Apply(driver.Abs, e.Convert(driver.Float64, x)); o.Type.IsComplex() {
		e.Apply(driver.Maximum, size, e.Apply(driver.Abs, e.Apply(driver.Imag, x)))
	}
	reduce.Plan(p.Planner, op)
	return op.Dst
}

// splitLines fills the planes of dst from the lines of factor 0 (a) or 1 (b) that
// start at first. Each invocation makes one word, of four values, in every plane.
func (p *Planner) splitLines(z *ozaki, factor, first int, dst *driver.Operand) {
	src := [...]*driver.Operand{&z.a, &z.b}[factor]
	k := p.NamedKernel("ozaki_split", src.Type)
	k.In("src", src)
	k.In("peaks", &z.peaks[factor])
	k.Out("dst", dst)
	k.Constant("PARTS", z.parts)
	k.Param("first", first)
	k.Param("lines", dst.Rows)
	k.Param("words", z.words)
	k.Param("depth", src.Cols)
	k.Param("bits", z.bits)
	k.Param("doubled", factor*(z.parts-1))
	k.LaunchText(kernel.CeilDiv(dst.Rows*z.words, p.Lanes()), p.Lanes(), float64(dst.Rows*z.words)*32, func(w *kernel.Writer) {
		writeTable(w, "POWERS", len(moduli), func(i int) [4]int64 {
			m := moduli[i]
			power := 1 << 16 % m
			return [4]int64{m, power, power * power % m, power * power * power % m}
		})
		w.Put(splitText, len(moduli))
	})
}

const splitText = `// Value k of a line. Each column of a complex B makes two: (re, −im) and (im, re).
fn part(line: u32, k: u32) -> R {
  if (k / PARTS >= p.depth) { return R(); }
  let v = src_get(0u, p.first + (line >> p.doubled), k / PARTS);
  let imaginary = k % PARTS != (line & p.doubled);
  return R_flip(select(T_re(v), T_im(v), imaginary), (p.doubled & k & ~line) << 31u);
}

fn run(group: u32, lane: u32) {
  let id = group * LANES + lane;
  let word = id / p.lines;
  let line = id - word * p.lines;
  if (word >= p.words) { return; }
  let top = R_unpack(peaks_get(0u, p.first + (line >> p.doubled), 0u)).e;
  var low = vec4u();
  var high = vec4u();
  var negative = vec4u();
  var leading = 0u;
  for (var n = 0u; n < 4u; n++) {
    let v = part(line, 4u * word + n);
    let x = R_unpack(v);
    let drop = u32(top - x.e) + 63u - p.bits;
    let size = select(u64_shr(u64_add(u64_shr(x.sig, drop & 63u), vec2u(1u, 0u)), 1u), vec2u(), drop > 63u);
    low = vec4u(low.yzw, size.x);
    high = vec4u(high.yzw, size.y);
    negative = vec4u(negative.yzw, u32(R_is_negative(v)));
    leading |= min(size.y >> (p.bits - 39u), 127u) << (8u * n);
  }
  dst_set($0u, line, word, i32(leading));
  let mask = vec4u(0xffffu);
  let shift = vec4u(16u);
  for (var plane = 0u; plane < $0u; plane++) {
    let powers = POWERS[plane];
    let m = vec4u(powers.x);
    var r = ((low & mask) + (low >> shift) * powers.y + (high & mask) * powers.z + (high >> shift) * powers.w) % m;
    r = select(r, m - r, negative != vec4u());
    r = select(r, r - m, r > vec4u(127u)) & vec4u(0xffu);
    dst_set(plane, line, word, i32(r.x | (r.y << 8u) | (r.z << 16u) | (r.w << 24u)));
  }
}`

func writeTable(w *kernel.Writer, name string, rows int, row func(i int) [4]int64) {
	w.Put("const $0 = array<vec4u, $1>(", name, rows)
	for i := range rows {
		r := row(i)
		w.Put("  vec4u($0u, $1u, $2u, $3u),", r[0], r[1], r[2], r[3])
	}
	w.Put(");\n")
}
