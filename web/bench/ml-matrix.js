// ml-matrix, as a library of protocol.js. It computes in float64, on one thread.
import { CholeskyDecomposition, EigenvalueDecomposition, inverse, Matrix, QrDecomposition, SingularValueDecomposition, solve } from "ml-matrix";
import manifest from "../node_modules/ml-matrix/package.json" with { type: "json" };

/** The decomposition of a general matrix. It keeps a conjugate pair of vectors as two real columns, of any length. */
class GeneralEigenproblem extends EigenvalueDecomposition {
  /** Returns the values and the unit vectors, with each element's two parts side by side. */
  outputs() {
    const { realEigenvalues: re, imaginaryEigenvalues: im, eigenvectorMatrix: packed } = this;
    const vectors = new Matrix(re.length, 2 * re.length);
    for (const j of re.keys()) {
      const [sign, first] = [Math.sign(im[j]), im[j] < 0 ? j - 1 : j];
      const parts = [packed.getColumnVector(first), packed.getColumnVector(first + Math.abs(sign)).mul(sign)];
      const length = Math.hypot(...parts.map((part) => part.norm()));
      parts.forEach((part, k) => vectors.setColumn(2 * j + k, part.div(length)));
    }
    return [new Matrix(re.map((x, j) => [x, im[j]])), vectors];
  }
}

/** Turns a decomposition into its outputs, after the timing. */
function outputsOf(result) {
  if (result instanceof CholeskyDecomposition) return [result.lowerTriangularMatrix];
  if (result instanceof QrDecomposition) return [result.orthogonalMatrix, result.upperTriangularMatrix];
  if (result instanceof GeneralEigenproblem) return result.outputs();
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
  eig: (a) => new GeneralEigenproblem(a),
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
