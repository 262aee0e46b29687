// The batch index of A, B, C and their peaks. suitsOzaki takes only single
// products, because the batch of the integer product is that of the planes.
const SINGLE = 0u;
// The plane of the leading bits follows those of the residues.
const LEADING_PLANE = ${MODULI}u;

