package sparse

// arnoldi builds an orthonormal basis of a Krylov space, a column at a time.
type arnoldi struct {
	*job
	basis *view
	// Column k of coefficients expresses the product with column k of the basis in that basis. It
	// has two halves that add up, one for each pass of Gram–Schmidt.
	coefficients *view
	size         int
}

// newArnoldi makes room for so many steps from the direction of a column of n.
func (j *job) newArnoldi(n, steps int, start term) *arnoldi {
	k := &arnoldi{job: j, basis: j.Alloc(j.t, n, steps+1), coefficients: j.Zeros(j.t, 2*(steps+1), steps+1)}
	j.normalize(j.set(k.basis.SubCols(0, 1), start), k.coefficients.Sub(0, steps, 1, 1))
	return k
}

// extend adds the next column. If the space is exhausted, that is 0 or noise, and the last of
// its coefficients shows it. Classical Gram–Schmidt takes two products with the basis, where
// the modified kind takes two launches for each column; done twice, it is as accurate.
func (k *arnoldi) extend(times product) {
	k.size++
	known, next := k.basis.SubCols(0, k.size), k.basis.SubCols(k.size, 1)
	times(next, known.SubCols(k.size-1, 1))
	for pass := range 2 {
		h := k.coefficients.Sub(pass*k.basis.Cols, k.size-1, k.size, 1)
		k.Gemm(h, 1, known.Adjoint(), next, 0)
		k.Gemm(next, -1, known, h, 1)
	}
	k.normalize(next, k.coefficients.Sub(k.size, k.size-1, 1, 1))
}

// hessenberg waits for the columns of the Hessenberg matrix from first on. Column i has i+2 elements.
func (k *arnoldi) hessenberg(first int) (columns [][]complex128) {
	half, all := k.basis.Cols, k.read(k.coefficients.SubCols(first, k.size-first))
	for i := first; i < k.size; i, all = i+1, all[2*half:] {
		for row := range i + 1 {
			all[row] += all[half+row]
		}
		columns = append(columns, all[:i+2])
	}
	return columns
}

func (k *arnoldi) free() { k.Free(k.basis, k.coefficients) }
