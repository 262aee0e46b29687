package main

// A row describes one routine. All that would otherwise be repeated is made from it.
//
// Its params are words. A matrix is written name:rc and a vector name:n, where r,
// c and n are letters for dimensions that must agree within a call; name:band and
// name:packed are arrays in those schemes. A ! after the name marks what is
// written. The other words are explained by the vocabulary in param.go.
type row struct {
	name, params string
	// run is the function of package internal/blas that does the work.
	run string
	// form and result name constants of that package.
	form, result string
	// types is "" for all five floating-point types, "real", or the name of one.
	types string
	// doc completes a sentence that begins with the routine's name.
	doc string
}

type section struct {
	title string
	// file is the stem of the generated Go file.
	file string
	rows []row
}

const (
	symmetric, hermitian, triangular = "Symmetric", "Hermitian", "Triangular"
	element, index, double           = "ElementResult", "IndexResult", "DoubleResult"
)

var table = []section{
	{"Level 1", "level1", []row{
		{name: "swap", params: "x!:n y!:n", run: "swap",
			doc: "exchanges x and y."},
		{name: "scal", params: "alpha x!:n", run: "scale",
			doc: "computes x = α·x. As in the reference, α = 0 leaves a NaN a NaN."},
		{name: "csscal", params: "alpha:real x!:n", run: "scaleParts", types: "complex64",
			doc: "computes x = α·x for a real α."},
		{name: "zdscal", params: "alpha:real x!:n", run: "scaleParts", types: "complex128",
			doc: "computes x = α·x for a real α."},
		{name: "copy", params: "x:n y!:n", run: "copyTo",
			doc: "copies x to y."},
		{name: "axpy", params: "alpha x:n y!:n", run: "axpy",
			doc: "computes y = α·x + y."},
		{name: "dot", params: "x:n y:n", run: "dot", result: element, types: "real",
			doc: "returns xᵀ·y."},
		{name: "dotu", params: "x:n y:n", run: "dot", result: element,
			doc: "returns xᵀ·y, conjugating nothing."},
		{name: "dotc", params: "x:n y:n", run: "dotConjugated", result: element,
			doc: "returns xᴴ·y."},
		{name: "sdsdot", params: "alpha x:n y:n", run: "dotPlusInDouble", result: element, types: "float32",
			doc: "returns α + xᵀ·y, accumulated in float64."},
		{name: "dsdot", params: "x:n y:n", run: "dot", result: double, types: "float32",
			doc: "returns xᵀ·y, accumulated and given in float64."},
		{name: "nrm2", params: "x:n", run: "norm", result: element,
			doc: "returns the Euclidean norm of x, without overflow or underflow on the way."},
		{name: "asum", params: "x:n", run: "absoluteSum", result: element,
			doc: "returns the sum of abs(re) + abs(im) over x."},
		{name: "amax", params: "x:n", run: "absoluteMax", result: index,
			doc: "returns the index of the largest abs(re) + abs(im) in x."},
		{name: "rot", params: "x!:n y!:n c s", run: "rotate",
			doc: "computes x = c·x + s·y and y = c·y − conj(s)·x, both from the old values."},
		{name: "rotm", params: "x!:n y!:n rotation", run: "rotateModified", types: "real",
			doc: "applies a modified Givens rotation H to each pair: (x, y) = H·(x, y)."},
	}},
	{"Level 2", "level2", []row{
		{name: "gemv", params: "alpha a:mn x:n beta y!:m", run: "multiplyVector",
			doc: "computes y = α·A·x + β·y. As in the reference, an empty x leaves y alone."},
		{name: "gbmv", params: "layout trans kl ku alpha a:band x:n beta y!:m", run: "multiplyVector",
			doc: "computes y = α·op(A)·x + β·y for a band matrix with kl diagonals below the main one and ku above."},
		{name: "symv", params: "uplo alpha a:nn x:n beta y!:n", run: "multiplyVector", form: symmetric,
			doc: "computes y = α·A·x + β·y for a symmetric A."},
		{name: "sbmv", params: "layout uplo k alpha a:band x:n beta y!:n", run: "multiplyVector", form: symmetric,
			doc: "computes y = α·A·x + β·y for a symmetric band matrix with k diagonals each side of the main one."},
		{name: "spmv", params: "layout uplo alpha ap:packed x:n beta y!:n", run: "multiplyVector", form: symmetric,
			doc: "computes y = α·A·x + β·y for a packed symmetric A."},
		{name: "hemv", params: "uplo alpha a:nn x:n beta y!:n", run: "multiplyVector", form: hermitian,
			doc: "computes y = α·A·x + β·y for a Hermitian A."},
		{name: "hbmv", params: "layout uplo k alpha a:band x:n beta y!:n", run: "multiplyVector", form: hermitian,
			doc: "computes y = α·A·x + β·y for a Hermitian band matrix with k diagonals each side of the main one."},
		{name: "hpmv", params: "layout uplo alpha ap:packed x:n beta y!:n", run: "multiplyVector", form: hermitian,
			doc: "computes y = α·A·x + β·y for a packed Hermitian A."},
		{name: "trmv", params: "uplo trans diag a:nn x!:n", run: "triangularProduct", form: triangular,
			doc: "computes x = op(A)·x for a triangular A."},
		{name: "tbmv", params: "layout uplo trans diag k a:band x!:n", run: "triangularProduct", form: triangular,
			doc: "computes x = op(A)·x for a triangular band matrix with k diagonals beside the main one."},
		{name: "tpmv", params: "layout uplo trans diag ap:packed x!:n", run: "triangularProduct", form: triangular,
			doc: "computes x = op(A)·x for a packed triangular A."},
		{name: "trsv", params: "uplo trans diag a:nn x!:n", run: "triangularSolve", form: triangular,
			doc: "replaces x by op(A)⁻¹·x for a triangular A."},
		{name: "tbsv", params: "layout uplo trans diag k a:band x!:n", run: "triangularSolve", form: triangular,
			doc: "replaces x by op(A)⁻¹·x for a triangular band matrix with k diagonals beside the main one."},
		{name: "tpsv", params: "layout uplo trans diag ap:packed x!:n", run: "triangularSolve", form: triangular,
			doc: "replaces x by op(A)⁻¹·x for a packed triangular A."},
		{name: "ger", params: "alpha x:m y:n a!:mn", run: "outerProduct", types: "real",
			doc: "computes A = α·x·yᵀ + A."},
		{name: "geru", params: "alpha x:m y:n a!:mn", run: "outerProduct",
			doc: "computes A = α·x·yᵀ + A, conjugating nothing."},
		{name: "gerc", params: "alpha x:m y:n a!:mn", run: "outerProductConjugated",
			doc: "computes A = α·x·yᴴ + A."},
		{name: "syr", params: "uplo alpha x:n a!:nn", run: "rankUpdate", form: symmetric,
			doc: "computes A = α·x·xᵀ + A for a symmetric A."},
		{name: "spr", params: "layout uplo alpha x:n ap!:packed", run: "rankUpdate", form: symmetric,
			doc: "computes A = α·x·xᵀ + A for a packed symmetric A."},
		{name: "syr2", params: "uplo alpha x:n y:n a!:nn", run: "pairedRankUpdate", form: symmetric,
			doc: "computes A = α·x·yᵀ + α·y·xᵀ + A for a symmetric A."},
		{name: "spr2", params: "layout uplo alpha x:n y:n ap!:packed", run: "pairedRankUpdate", form: symmetric,
			doc: "computes A = α·x·yᵀ + α·y·xᵀ + A for a packed symmetric A."},
		{name: "her", params: "uplo alpha:real x:n a!:nn", run: "rankUpdate", form: hermitian,
			doc: "computes A = α·x·xᴴ + A for a Hermitian A."},
		{name: "hpr", params: "layout uplo alpha:real x:n ap!:packed", run: "rankUpdate", form: hermitian,
			doc: "computes A = α·x·xᴴ + A for a packed Hermitian A."},
		{name: "her2", params: "uplo alpha x:n y:n a!:nn", run: "pairedRankUpdate", form: hermitian,
			doc: "computes A = α·x·yᴴ + conj(α)·y·xᴴ + A for a Hermitian A."},
		{name: "hpr2", params: "layout uplo alpha x:n y:n ap!:packed", run: "pairedRankUpdate", form: hermitian,
			doc: "computes A = α·x·yᴴ + conj(α)·y·xᴴ + A for a packed Hermitian A."},
	}},
	{"Level 3", "level3", []row{
		{name: "gemm", params: "alpha a:mk b:kn beta c!:mn", run: "multiply",
			doc: "computes C = α·A·B + β·C."},
		{name: "symm", params: "side uplo alpha a:ss b:mn beta c!:mn", run: "multiply", form: symmetric,
			doc: "computes C = α·A·B + β·C, or with A on the right α·B·A + β·C, for a symmetric A."},
		{name: "hemm", params: "side uplo alpha a:ss b:mn beta c!:mn", run: "multiply", form: hermitian,
			doc: "computes C = α·A·B + β·C, or with A on the right α·B·A + β·C, for a Hermitian A."},
		{name: "syrk", params: "uplo alpha a:nk beta c!:nn", run: "rankUpdate", form: symmetric,
			doc: "computes C = α·A·Aᵀ + β·C for a symmetric C."},
		{name: "herk", params: "uplo alpha:real a:nk beta:real c!:nn", run: "rankUpdate", form: hermitian,
			doc: "computes C = α·A·Aᴴ + β·C for a Hermitian C."},
		{name: "syr2k", params: "uplo alpha a:nk b:nk beta c!:nn", run: "pairedRankUpdate", form: symmetric,
			doc: "computes C = α·A·Bᵀ + α·B·Aᵀ + β·C for a symmetric C."},
		{name: "her2k", params: "uplo alpha a:nk b:nk beta:real c!:nn", run: "pairedRankUpdate", form: hermitian,
			doc: "computes C = α·A·Bᴴ + conj(α)·B·Aᴴ + β·C for a Hermitian C."},
		{name: "trmm", params: "side uplo trans diag alpha a:ss b!:mn", run: "triangularProduct", form: triangular,
			doc: "computes B = α·op(A)·B, or with A on the right α·B·op(A), for a triangular A."},
		{name: "trsm", params: "side uplo trans diag alpha a:ss b!:mn", run: "triangularSolve", form: triangular,
			doc: "replaces B by α·op(A)⁻¹·B, or with A on the right α·B·op(A)⁻¹, for a triangular A."},
	}},
	{"Extras", "extra", []row{
		{name: "sum", params: "x:n", run: "signedSum", result: element,
			doc: "returns the sum of re + im over x: asum without the absolute values."},
		{name: "amin", params: "x:n", run: "absoluteMin", result: index,
			doc: "returns the index of the smallest abs(re) + abs(im) in x."},
		{name: "max", params: "x:n", run: "signedMax", result: index,
			doc: "returns the index of the largest real part in x."},
		{name: "min", params: "x:n", run: "signedMin", result: index,
			doc: "returns the index of the smallest real part in x."},
		{name: "had", params: "alpha x:n y:n beta z!:n", run: "hadamard",
			doc: "computes z = α·x·y + β·z, element by element."},
		{name: "omatcopy", params: "alpha a:mn b!:mn", run: "scaledCopy",
			doc: "computes B = α·A."},
		{name: "im2col", params: "window im:cp col!:tq", run: "imageToColumns",
			doc: "stores each patch of the image im, which has a row for each channel, as a column of col."},
		{name: "col2im", params: "window col:tq im!:cp", run: "columnsToImage",
			doc: "adds each column of col to the patch of im that im2col would take it from."},
		{name: "convgemm", params: "window count im:ip kernels:ft result!:oq", run: "convolve",
			doc: "convolves count images, stacked in im, with each row of kernels. The result has a row for each kernel, image after image."},
		{name: "axpyBatched", params: "alphas x:n xOffsets y!:n yOffsets", run: "axpyListed",
			doc: "runs axpy once for each element of the lists, in one launch, on x and y moved along their storage by the offsets."},
		{name: "gemmBatched", params: "alphas a:mk aOffsets b:kn bOffsets betas c!:mn cOffsets", run: "multiplyListed",
			doc: "runs gemm once for each element of the lists, in one launch, on a, b and c moved along their storage by the offsets."},
		{name: "gemmStridedBatched", params: "count alpha a:mk aStride b:kn bStride beta c!:mn cStride", run: "multiplyStrided",
			doc: "runs gemm count times in one launch, moving a, b and c along their storage by the strides after each."},
	}},
}
