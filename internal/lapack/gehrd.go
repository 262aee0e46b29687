package lapack

// Gehrd reduces the square matrix A to upper Hessenberg form,
//
//	A = Q·H·Qᴴ.
//
// On entry a holds A, which is triangular outside the block from lo up to hi. On exit it holds
// H, with zeros under the subdiagonal. If wantQ is set, Q is returned in new scratch.
//
// Columns are taken in panels of the given width, until no more than unblocked are left.
func (ws *Workspace) Gehrd(a *View, lo, hi, width, unblocked int, wantQ bool) (q *View) {
	t, n, count := a.Type, a.Rows, max(hi-lo-2, 0)
	reflectors, betas := ws.newReflectors(t, max(hi-lo, 1), 1, count), ws.Alloc(t, count, 1)
	product := ws.Alloc(t, hi, 1)
	for done := 0; done < count && ws.OK(); {
		// These columns start at k, and their reflectors act on the rows under it.
		k, rows, cols := lo+done, hi-lo-done-1, 1
		if rows > unblocked {
			cols = min(width, count-done)
		}
		v, beta := reflectors.V.Sub(done, done, rows, cols), betas.SubRows(done, cols)
		if right := a.Sub(0, k+1, hi, rows); cols == 1 {
			ws.reflect(a.Sub(k+1, k+1, rows, n-k-1), a.Sub(k+1, k, rows, 1), v, beta)
			ws.Gemm(product, 1, right, v, 0)
			ws.Gemm(right, -1, product, v.Adjoint(), 1)
		} else {
			ws.lahr2(a, k, v, beta)
		}
		done += cols
	}
	// Reflections leave the columns that they come from as they were.
	if count > 0 {
		under := a.Sub(lo+1, lo, hi-lo-1, count)
		ws.Fill(under.Lower(false), 0)
		ws.Copy(under.Diagonal(), betas)
	}
	if wantQ {
		q = ws.Zeros(t, n, n)
		ws.Fill(q.Diagonal(), 1)
		ws.Unmqr(reflectors, q.Sub(lo, lo, hi-lo, hi-lo), false)
	}
	ws.Free(reflectors.V, reflectors.T, betas, product)
	return q
}

// lahr2 finds the reflectors v of a panel of a that starts at column k, and applies them to the rest of a.
//
// It keeps their product as I − V·Sᴴ, and A·V in Y. A new reflector H turns S into (H·S, v), and the
// primitive that finds H also applies it. So the usual triangular factor and its launches are not needed.
func (ws *Workspace) lahr2(a *View, k int, v, beta *View) {
	rows, width := v.Rows, v.Cols
	s, y, inner := ws.Zeros(a.Type, rows, width), ws.AllocLike(v), ws.Alloc(a.Type, width, a.Cols)
	below := a.SubRows(k+1, rows)
	// update brings so many columns, from column k+first on, up to date with so many reflectors.
	update := func(first, cols, known int) {
		c, s, w := below.SubCols(k+first, cols), s.SubCols(0, known), inner.Sub(0, 0, known, cols)
		reached := min(cols, rows+1-first)
		ws.Gemm(c.SubCols(0, reached), -1, y.SubCols(0, known), s.SubRows(first-1, reached).Adjoint(), 1)
		ws.Gemm(w, 1, v.SubCols(0, known).Adjoint(), c, 0)
		ws.Gemm(c, -1, s, w, 1)
	}
	for j := 0; j < width && ws.OK(); j++ {
		if j > 0 {
			update(j, 1, j)
		}
		vector := v.columnFrom(j, j)
		ws.reflect(s.Sub(j, 0, rows-j, j), below.columnFrom(j, k+j), vector, beta.SubRows(j, 1))
		ws.Copy(s.columnFrom(j, j), vector)
		ws.Gemm(y.SubCols(j, 1), 1, below.SubCols(k+1+j, rows-j), vector, 0)
	}
	update(width, a.Cols-k-width, width)
	above := a.Sub(0, k+1, k+1, rows)
	product := ws.Product(above, v)
	ws.Gemm(above, -1, product, s.Adjoint(), 1)
	ws.Free(s, y, inner, product)
}
