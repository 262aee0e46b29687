package factor

import (
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// The Cholesky kernel for the types that have vectors. It shares out a strip as
// the one in cholesky.go does, but an invocation keeps 4×4 elements and each step
// eliminates four columns, which lets a strip be twice as wide in less time.
// In a browser the count of launches is most of a factorization's cost.

func planRealCholesky(p *kernel.Planner, op *driver.CholeskyPanel) {
	t := op.A.Type
	width, height := 32, 64
	if panelLanes(p, t) >= 512 {
		width, height = 64, 96
	} else if p.Lanes() < 128 {
		width, height = 16, 32
	}
	depth := min(width, 128/t.Size())
	eachStrip(p, op, "cholesky_real_strip", width, func(k *kernel.Kernel, below int, ops float64) {
		k.Constant("HEIGHT", height)
		k.Constant("DEPTH", depth)
		k.LaunchText(max(1, kernel.CeilDiv(below, height-width)), width*height/16, ops, func(w *kernel.Writer) { writeRealCholesky(w, 4*depth/width) })
	})
}

// writeRealCholesky writes the kernel, whose invocations each fetch so many runs of four.
func writeRealCholesky(w *kernel.Writer, fetches int) {
	w.Put(`const QUARTER = HEIGHT / 4u;
// Each run of HEIGHT holds four columns.
var<workgroup> tile: array<T4, HEIGHT * DEPTH / 4u>;
// The four columns that are next to be eliminated.
var<workgroup> pending: array<T4, HEIGHT>;
var<workgroup> roots: array<T, WIDTH>;
var<workgroup> scales: array<T, WIDTH>;

fn row_of(group: u32, i: u32) -> u32 { return select(p.cols + group * (HEIGHT - WIDTH) + i - WIDTH, i, i < WIDTH); }

// Reads past an edge are of elements that are stored, and go to waste.
fn given(row: u32, j: u32) -> T {
  let i = min(row, p.rows - 1u);
  return a_get(0u, i, min(j, min(i, p.cols - 1u)));
}

fn earlier(group: u32, first: u32, cell: u32) -> T4 {
  let i = min(row_of(group, cell % HEIGHT), p.rows - 1u);
  let j = first + cell / HEIGHT * 4u;
  return T4(l_get(0u, i, j), l_get(0u, i, j + 1u), l_get(0u, i, j + 2u), l_get(0u, i, j + 3u));
}

// less takes from each element of x the product of u with a row of weights.
fn less(x: T4, u: T4, w0: T4, w1: T4, w2: T4, w3: T4) -> T4 {
  var y = x;`)
	w.Repeat(4, "  y = fma(T4(-u.$1), T4(w0.$1, w1.$1, w2.$1, w3.$1), y);")
	w.Put(`  return y;
}

// eliminate takes row i of the pending columns through their diagonal block. It
// leaves the row in the tile, and after it the row divided by the pivots.
fn eliminate(k: u32, i: u32) {
  var d4 = pending[i];`)
	w.Repeat(4, "  var d$0 = pending[k + $0u];")
	for c, pivot := range kernel.Components {
		w.Put("  let r$0 = T_one() / d$0.$1;", c, pivot)
		for j := c + 1; j < 4; j++ {
			for row := j; row <= 4; row++ {
				w.Put("  d$0.$1 = fma(-d$0.$2, d$3.$2 * r$4, d$0.$1);", row, kernel.Components[j], pivot, j, c)
			}
		}
	}
	w.Put(`  tile[i] = d4;
  tile[HEIGHT + i] = d4 * T4(r0, r1, r2, r3);
  if (i == 0u) {`)
	w.Repeat(4, "    roots[k + $0u] = d$0.$1;")
	w.Put(`  }
}

fn finish(group: u32, i: u32, j: u32, v: T) {
  let row = row_of(group, i);
  let inside = select(row < p.rows, group == 0u && row < p.cols, i < WIDTH);
  if (inside && j < p.cols && j <= row) { l_set(0u, row, p.done + j, select(v * scales[j], roots[j], row == j)); }
}

fn run(group: u32, lane: u32) {
  let i = lane % QUARTER;
  let left = lane / QUARTER * 4u;`)
	w.Repeat(4, `  let row$0 = row_of(group, i + $0u * QUARTER);
  var x$0 = T4(given(row$0, left), given(row$0, left + 1u), given(row$0, left + 2u), given(row$0, left + 3u));`)
	update := func(rows, weights string) {
		w.Repeat(4, "      let w$0 = tile["+weights+" + left + $0u];")
		w.Repeat(4, "      x$0 = less(x$0, tile["+rows+" + $0u * QUARTER], w0, w1, w2, w3);")
	}
	w.Repeat(fetches, "  var next$0 = T4();\n  if (p.done > 0u) { next$0 = earlier(group, 0u, lane + $0u * LANES); }")
	w.Put("  for (var first = 0u; first < p.done; first += DEPTH) {")
	w.Repeat(fetches, `    tile[lane + $0u * LANES] = next$0;
    next$0 = earlier(group, min(first + DEPTH, p.done - DEPTH), lane + $0u * LANES);`)
	w.Put(`    workgroupBarrier();
    for (var at = 0u; at < HEIGHT * DEPTH / 4u; at += HEIGHT) {`)
	update("at + i", "at")
	w.Put(`    }
    workgroupBarrier();
  }

  // The square roots are left to the end, where no step waits for them.
  for (var k = 0u; k < p.cols; k += 4u) {
    if (left == k) {`)
	w.Repeat(4, "      pending[i + $0u * QUARTER] = x$0;")
	w.Put(`    }
    workgroupBarrier();
    if (lane < HEIGHT) { eliminate(k, lane); }
    workgroupBarrier();
    if (left > k) {`)
	update("i", "HEIGHT")
	w.Put("    } else if (left == k) {")
	w.Repeat(4, "      x$0 = tile[i + $0u * QUARTER];")
	w.Put(`    }
  }
  if (lane < p.cols) {
    let root = select(T(), T_sqrt(roots[lane]), T_lt(T(), roots[lane]));
    roots[lane] = root;
    scales[lane] = T_div(T_one(), root);
  }
  workgroupBarrier();`)
	for c, component := range kernel.Components {
		w.Repeat(4, kernel.Expand("  finish(group, i + $0 * QUARTER, left + $1u, $2.$3);", "$0u", c, "x$0", component))
	}
	w.Put("}")
}
