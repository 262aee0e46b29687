// ml-matrix, as a library of protocol.js. It computes in float64, on one thread.
import { CholeskyDecomposition, EigenvalueDecomposition, inverse, Matrix, QrDecomposition, SingularValueDecomposition, solve } from "ml-matrix";
import manifest from "../node_modules/ml-matrix/package.json" with { type: "json" };

/** Turns a decomposition into its outputs, after the timing. */
function outputsOf(result) {
  if (result instanceof CholeskyDecomposition) return [result.lowerTriangularMatrix];
  if (result instanceof QrDecomposition) return [result.orthogonalMatrix, result.upperTriangularMatrix];
  if (result instanceof EigenvalueDecomposition) return [Matrix.columnVector(result.realEigenvalues), result.eigenvectorMatrix];
  if (result instanceof SingularValueDecomposition) return [Matrix.columnVector(result.diagonal), result.leftSingularVectors, result.rightSingularVectors];
  return [result];
}

const operations = {
  gemm: (a, b) => a.mmul(b),
  solve: (a, b) => solve(a, b),
  lstsq: (a, b) => solve(a, b),
  inverse: (a) => inverse(a),
  cholesky: (a) => new CholeskyDecomposition(a),
  qr: (a) => new QrDecomposition(a),
  eigh: (a) => new EigenvalueDecomposition(a, { assumeSymmetric: true }),
  svd: (a) => new SingularValueDecomposition(a),
};

/** Copies each n rows of a stack into a matrix of their own. */
const split = (stack, n) => Array.from({ length: stack.rows / n }, (_, k) => stack.subMatrix(k * n, k * n + n - 1, 0, stack.columns - 1));

export const library = {
  about: `ml-matrix ${manifest.version}`,
  upload: (data, rows, cols) => Matrix.from1DArray(rows, cols, data),
  free() {},
  ways({ op, members, n }, [a, b]) {
    const operation = operations[op];
    if (!members) return { "": () => operation(a, b) };
    // It has no batches, so the result of one is an array of its members' results.
    const [matrices, rightSides] = [split(a, n), split(b, n)];
    return { "": () => matrices.map((member, k) => operation(member, rightSides[k])) };
  },
  wait() {},
  read(result, positions, output) {
    const members = Array.isArray(result) ? result : [result];
    const { size, columns } = outputsOf(members[0])[output];
    const m = outputsOf(members[Math.floor(positions[0] / size)])[output]; // a read stays within one member
    return positions.map((p) => m.get(Math.floor((p % size) / columns), p % columns));
  },
};
