// Package small factors and decomposes small real matrices on the host, in float64.
//
// The algorithms are the unblocked ones of the textbooks, with no scaling and no
// second attempt. Each is for the well-behaved case only, and reports false on
// anything doubtful: extreme or uneven scales, pivot growth, a matrix that is nearly
// singular or not quite symmetric, NaN or an infinity, an iteration that stalls. The
// caller may then scale the matrix and try again, or turn to the general path of package
// linalg, which alone gives errors and warnings.
//
// The package knows nothing of devices. All memory comes from a Workspace, so a loop
// over many matrices allocates nothing. Routines overwrite the matrices that they are
// given, which must not be empty.
//
// Helpers that are called at most once a row are not inlined, to keep the wasm download small.
package small
