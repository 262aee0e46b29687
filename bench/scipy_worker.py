"""The worker for NumPy, SciPy and the OpenBLAS under them. worker.go has the protocol."""

import ctypes
import json
import os
import sys
import time

folder, library = sys.argv[1:]


def load(case, cycles):
    real_type = {"complex64": "float32", "complex128": "float64"}.get(case["type"], case["type"])
    inputs = []
    for spec, name in zip(case["inputs"], cycles):
        cycle = np.roll(np.fromfile(os.path.join(folder, name), "<f8"), -spec["offset"])
        inputs.append(np.resize(cycle.astype(real_type), (spec["rows"], spec["cols"])).view(case["type"]))
    return inputs


def lapack_ways(case, inputs):
    """Calls the routines themselves, in float64, on matrices that are column-major beforehand.

    Each call copies its matrix, which LAPACK overwrites, and returns its outputs.
    """
    a, b = (np.asfortranarray(matrix) for matrix in inputs)
    op, m, n = case["op"], case["m"], case["n"]
    if op == "solve":
        return {"": lambda: [lapack.dgesv(a, b)[2]]}
    if op == "inverse":
        work, identity = int(lapack.dgetri_lwork(n)[0]), np.eye(n, order="F")
        return {
            "getri": lambda: [lapack.dgetri(*lapack.dgetrf(a)[:2], lwork=work, overwrite_lu=True)[0]],
            "gesv": lambda: [lapack.dgesv(a, identity)[2]],
        }
    if op == "cholesky":
        return {
            "lower": lambda: [lapack.dpotrf(a, lower=True, clean=False)[0]],
            "upper": lambda: [lapack.dpotrf(a, lower=False, clean=False)[0].T],
        }
    if op == "qr":
        work = int(lapack.dgeqrf_lwork(m, n)[0])
        return {"": lambda: lapack.dgeqrf(a, lwork=work)[:2]}
    if op == "lstsq":
        work = int(lapack.dgels_lwork(m, n, 1)[0])
        return {"": lambda: [lapack.dgels(a, b, lwork=work)[1][:n]]}
    if op == "eigh":
        return {
            "lower": lambda: lapack.dsyevd(a, lower=True)[:2],
            "upper": lambda: lapack.dsyevd(a, lower=False)[:2],
        }
    if op == "svd":
        work = int(lapack.dgesdd_lwork(m, n, full_matrices=False)[0])

        def svd():
            u, s, vt, _ = lapack.dgesdd(a, full_matrices=False, lwork=work)
            return [s, u, vt.T]

        return {"": svd}
    raise ValueError(f"there is no routine for {op}")


def batch_ways(case, inputs):
    """NumPy's solvers loop over a stack of matrices in C."""
    a, b = (stack.reshape(case["members"], case["n"], -1) for stack in inputs)

    def svd():
        u, s, vh = np.linalg.svd(a, full_matrices=False)
        return [s, u, vh.swapaxes(1, 2)]

    call = {
        "solve": lambda: [np.linalg.solve(a, b)],
        "inverse": lambda: [np.linalg.inv(a)],
        "cholesky": lambda: [np.linalg.cholesky(a)],
        "eigh": lambda: np.linalg.eigh(a),
        "svd": svd,
    }[case["op"]]
    return {"": call}


def scipy_ways(case, inputs):
    """Returns the calls that do a case, by name. Each returns its outputs."""
    a, b = inputs[0], inputs[-1]
    op, m, n, k = case["op"], case["m"], case["n"], case["k"]
    if op == "convgemm":
        from scipy import ndimage, signal

        image, kernel = a.reshape(n, n), b.reshape(k, k)
        return {
            "ndimage": lambda: [ndimage.correlate(image, kernel, mode="constant")],
            "fftconvolve": lambda: [signal.fftconvolve(image, kernel[::-1, ::-1], "same")],
        }
    if op == "sparseProduct":
        from scipy import sparse

        matrix = sparse.csr_matrix((a[2], a[:2].astype(np.int32)), (n, n))
        return {"": lambda: [matrix @ b]}
    if op == "pow":
        magnitudes = np.abs(a)
        return {"": lambda: [magnitudes**1.7]}
    if op in ("rowFFT", "fft2"):
        from scipy import fft

        transform, threads = {"rowFFT": fft.fft, "fft2": fft.fft2}[op], int(os.environ["OPENBLAS_NUM_THREADS"])
        return {"one thread": lambda: [transform(a)], "all threads": lambda: [transform(a, workers=threads)]}

    def top():
        places = np.argpartition(a, n - k, 1)[:, n - k :]
        places = np.take_along_axis(places, np.argsort(-np.take_along_axis(a, places, 1), 1), 1)
        return [np.take_along_axis(a, places, 1), places]

    generator = np.random.default_rng(1)
    call = {
        "matmulRead": lambda: [a @ b],
        "rowArgMin": lambda: [a.argmin(1)],
        "rowSort": lambda: [np.sort(a, 1)],
        "rowArgSort": lambda: [np.argsort(a, 1, kind="stable")],
        "rowTop": top,
        "columnMedians": lambda: [np.median(a, 0)],
        "random": lambda: [generator.random((m, n), a.dtype)],
        "permutation": lambda: [generator.permutation(m)],
    }[op]
    return {"": call}


class Worker:
    op = inputs = ways = outputs = None

    def prepare(self, request):
        case = request["case"]
        self.op, self.ways, self.outputs = case["op"], None, None
        if not request["keep"]:
            self.inputs = load(case, request["cycles"])
        self.ways = {"scipy": scipy_ways, "numpy-1": batch_ways}.get(library, lapack_ways)(case, self.inputs)
        return {"ways": list(self.ways)}

    def run(self, request):
        call = self.ways[request["way"]]
        start = time.perf_counter()
        for _ in range(request["count"]):
            self.outputs = call()
        return {"seconds": time.perf_counter() - start}

    def read(self, request):
        output = self.outputs[request["output"]]
        if self.op == "qr":
            output = self.factor(request["output"], *self.outputs)
        if np.iscomplexobj(output):
            output = np.ascontiguousarray(output).view(output.real.dtype)
        return {"values": output.flat[request["positions"]].tolist()}

    @staticmethod
    def factor(which, reflectors, scales):
        """Returns Q, or else R."""
        if which == 0:
            return lapack.dorgqr(reflectors, scales, lwork=64 * len(scales))[0]
        return np.triu(reflectors)


def describe_openblas():
    """Asks the library that SciPy's LAPACK routines are linked with. SciPy's own build prefixes its names."""
    from scipy.linalg import _flapack

    linked = ctypes.CDLL(_flapack.__file__)
    for name in ("openblas_get_{}", "scipy_openblas_get_{}", "scipy_openblas_get_{}64_"):
        if hasattr(linked, name.format("config")):
            config, threads = linked[name.format("config")], linked[name.format("num_threads")]
            config.restype = ctypes.c_char_p
            return f"{config().decode()}, {threads()} threads"
    raise RuntimeError("SciPy's LAPACK is not OpenBLAS")


def start():
    global np, lapack
    import numpy as np
    import scipy
    from scipy.linalg import lapack

    if library == "numpy-1":
        return {"about": f"NumPy {np.__version__}, one thread"}
    if library == "scipy":
        return {"about": f"NumPy {np.__version__} and SciPy {scipy.__version__}"}
    return {"about": f"{describe_openblas()}, through SciPy {scipy.__version__}"}


def reply(answer, *args):
    try:
        line = json.dumps(answer(*args), allow_nan=False)
    except Exception as error:  # The harness decides what a failure means.
        line = json.dumps({"error": f"{type(error).__name__}: {error}"})
    print(line, flush=True)


reply(start)
worker = Worker()
for line in sys.stdin:
    request = json.loads(line)
    reply(getattr(worker, request["do"]), request)
