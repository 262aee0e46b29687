package blas_test

import (
	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/blas"
)

// functions returns the package's routines for the type T, by name.
func functions[T blas.Float]() map[string]any {
	all := map[string]any{
		"Swap": blas.Swap[T], "Scal": blas.Scal[T], "Copy": blas.Copy[T], "Axpy": blas.Axpy[T],
		"Dotu": blas.Dotu[T], "Dotc": blas.Dotc[T], "Nrm2": blas.Nrm2[T], "Asum": blas.Asum[T],
		"Amax": blas.Amax[T], "Rot": blas.Rot[T], "Gemv": blas.Gemv[T], "Gbmv": blas.Gbmv[T],
		"Symv": blas.Symv[T], "Sbmv": blas.Sbmv[T], "Spmv": blas.Spmv[T], "Hemv": blas.Hemv[T],
		"Hbmv": blas.Hbmv[T], "Hpmv": blas.Hpmv[T], "Trmv": blas.Trmv[T], "Tbmv": blas.Tbmv[T],
		"Tpmv": blas.Tpmv[T], "Trsv": blas.Trsv[T], "Tbsv": blas.Tbsv[T], "Tpsv": blas.Tpsv[T],
		"Geru": blas.Geru[T], "Gerc": blas.Gerc[T], "Syr": blas.Syr[T], "Spr": blas.Spr[T],
		"Syr2": blas.Syr2[T], "Spr2": blas.Spr2[T], "Her": blas.Her[T], "Hpr": blas.Hpr[T],
		"Her2": blas.Her2[T], "Hpr2": blas.Hpr2[T], "Gemm": blas.Gemm[T], "Symm": blas.Symm[T],
		"Hemm": blas.Hemm[T], "Syrk": blas.Syrk[T], "Herk": blas.Herk[T], "Syr2k": blas.Syr2k[T],
		"Her2k": blas.Her2k[T], "Trmm": blas.Trmm[T], "Trsm": blas.Trsm[T], "Sum": blas.Sum[T],
		"Amin": blas.Amin[T], "Max": blas.Max[T], "Min": blas.Min[T], "Had": blas.Had[T],
		"Omatcopy": blas.Omatcopy[T], "Im2col": blas.Im2col[T], "Col2im": blas.Col2im[T], "Convgemm": blas.Convgemm[T],
		"AxpyBatched": blas.AxpyBatched[T], "GemmBatched": blas.GemmBatched[T], "GemmStridedBatched": blas.GemmStridedBatched[T],
	}
	switch any(*new(T)).(type) {
	case tilemat.Float16:
		addReal[tilemat.Float16](all)
	case float32:
		addReal[float32](all)
		all["Sdsdot"], all["Dsdot"] = blas.Sdsdot, blas.Dsdot
	case float64:
		addReal[float64](all)
	case complex64:
		all["Csscal"] = blas.Csscal
	case complex128:
		all["Zdscal"] = blas.Zdscal
	}
	return all
}

func addReal[T blas.Real](all map[string]any) {
	all["Dot"], all["Rotm"], all["Ger"] = blas.Dot[T], blas.Rotm[T], blas.Ger[T]
}
