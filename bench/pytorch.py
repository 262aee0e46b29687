"""The worker for cuBLAS and cuSOLVER, through PyTorch. worker.go has the protocol."""

import json
import os
import sys
import time


def load(case, cycles):
    real_type = {"complex64": "float32", "complex128": "float64"}.get(case["type"], case["type"])
    inputs = []
    for spec, name in zip(case["inputs"], cycles):
        path = os.path.join(sys.argv[1], name)
        cycle = torch.from_file(path, size=os.path.getsize(path) // 8, dtype=torch.float64).cuda()
        cycle = cycle.to(getattr(torch, real_type))
        start, end = spec["offset"], spec["offset"] + spec["rows"] * spec["cols"]
        # The clone aligns the data, which cuBLAS's fastest kernels need.
        inputs.append(cycle.repeat(end // len(cycle) + 1)[start:end].clone().view(spec["rows"], spec["cols"]))
    if real_type != case["type"]:
        return [torch.view_as_complex(pairs.view(len(pairs), -1, 2)) for pairs in inputs]
    return inputs


# The way of this name lets PyTorch choose among cuSOLVER, cuBLAS and MAGMA.
OWN_CHOICE = "its own choice of library"


def eigh_in_chunks(a):
    """Returns a call of eigh on as few chunks as it accepts: cuSOLVER refuses a large batch.

    Each output is a tuple of chunks, which are joined after the timing.
    """
    count = 1 + len(a) // 65536  # CUDA's limit on a side of a grid
    while True:
        chunks = a.chunk(count)
        try:
            torch.linalg.eigh(chunks[0])
            break
        except RuntimeError:
            if len(chunks[0]) < 1000:  # The size is not the cause.
                raise
        count += 1 + count // 4
    return {f"chunks of {len(chunks[0])}": lambda: list(zip(*[torch.linalg.eigh(chunk) for chunk in chunks]))}


def batch_ways(case, inputs):
    """Like tilemat's, these calls wait for each member's status, which the _ex variants would skip."""
    a, b = (stack.view(case["members"], case["n"], -1) for stack in inputs)
    op, linalg = case["op"], torch.linalg
    if op == "eigh":
        return eigh_in_chunks(a)
    if op == "svd":

        def svd():
            # Of the accurate drivers, only this one is batched: gesvd would loop for minutes.
            u, s, vh = linalg.svd(a, full_matrices=False, driver="gesvdj")
            return [s, u, vh.mT]

        return {"gesvdj": svd}
    if op == "cholesky":
        return {"lower": lambda: [linalg.cholesky(a)], "upper": lambda: [linalg.cholesky(a, upper=True).mT]}
    call = {"solve": lambda: [linalg.solve(a, b)], "inverse": lambda: [linalg.inv(a)]}[op]
    return {"cuBLAS": call, OWN_CHOICE: call}


def sparse_ways(case, inputs):
    """Uses compressed rows with indices of 32 bits, which is cuSPARSE's fastest form."""
    triplets, b = inputs
    shape = (case["n"], case["n"])
    a = torch.sparse_coo_tensor(triplets[:2].long(), triplets[2], shape).coalesce().to_sparse_csr()
    a = torch.sparse_csr_tensor(a.crow_indices().int(), a.col_indices().int(), a.values(), shape)
    b = b.squeeze(1)

    def cg():
        x, r, p, squares = torch.zeros_like(b), b.clone(), b.clone(), b @ b
        for _ in range(case["k"]):
            product = a @ p
            step = squares / (p @ product)
            x.addcmul_(p, step)
            r.addcmul_(product, step, value=-1)
            last, squares = squares, r @ r
            torch.addcmul(r, p, squares / last, out=p)
        return [x]

    return {"": cg if case["op"] == "cg" else lambda: [a @ b]}


def ways_of(case, inputs):
    """Returns the calls that do a case, by name. Each returns its outputs."""
    if case["members"]:
        return batch_ways(case, inputs)
    if case["inputs"][0]["order"]:
        return sparse_ways(case, inputs)
    a, b, x = inputs[0], inputs[1], inputs[-1]
    op, linalg = case["op"], torch.linalg
    if op == "gemm":
        m, n, k, batch = case["m"], case["n"], case["k"], case["batch"]
        if batch > 1:
            a, b, out = a.view(batch, m, k), b.view(batch, k, n), a.new_empty(batch, m, n)
            return {"": lambda: [torch.bmm(a, b, out=out)]}
        a, b, out = a.T if case["transA"] else a, b.T if case["transB"] else b, a.new_empty(m, n)
        return {"": lambda: [torch.mm(a, b, out=out)]}
    if op == "cholesky":
        return {"lower": lambda: [linalg.cholesky(a)], "upper": lambda: [linalg.cholesky(a, upper=True).T]}
    if op == "eig":
        return {"cuSOLVER": lambda: linalg.eig(a), OWN_CHOICE: lambda: linalg.eig(a)}
    if op == "svd":

        def svd(driver):
            u, s, vh = linalg.svd(a, full_matrices=False, driver=driver)
            return [s, u, vh.T]

        # The third driver, gesvda, goes through AᵀA and loses half the digits.
        return {"gesvd": lambda: svd("gesvd"), "gesvdj": lambda: svd("gesvdj")}
    call = {
        "matmul": lambda: [a @ b],
        "copy": lambda: [a.clone()],
        "add": lambda: [a + b],
        "transpose": lambda: [a.T.contiguous()],
        "softmax": lambda: [a.softmax(1)],
        "sum": lambda: [a.sum()],
        "rowSums": lambda: [a.sum(1)],
        "columnSums": lambda: [a.sum(0)],
        "rowScans": lambda: [a.cumsum(1)],
        "columnScans": lambda: [a.cumsum(0)],
        "rowSort": lambda: a.sort(1),  # which has no way to leave out the indices
        "rowArgSort": lambda: [a.argsort(dim=1, stable=True)],
        "rowTop": lambda: a.topk(case["k"], 1),
        "columnMedians": lambda: a.median(0),
        "rowFFT": lambda: [torch.fft.fft(a)],
        "fft2": lambda: [torch.fft.fft2(a)],
        "max": lambda: [a.max()],
        "matvec": lambda: [a @ x],
        "vecmat": lambda: [a.T @ x],
        "solve": lambda: [linalg.solve(a, b)],
        "inverse": lambda: [linalg.inv(a)],
        "lstsq": lambda: [linalg.lstsq(a, b).solution],
        "expm": lambda: [linalg.matrix_exp(a)],
        "qr": lambda: torch.geqrf(a),
        "eigh": lambda: linalg.eigh(a),
    }[op]
    return {"": call}


class Worker:
    op = inputs = ways = outputs = None

    def prepare(self, request):
        self.op = request["case"]["op"]
        self.ways = self.outputs = None
        if not request["keep"]:
            self.inputs = None
            torch.cuda.empty_cache()
            self.inputs = load(request["case"], request["cycles"])
        self.ways = ways_of(request["case"], self.inputs)
        torch.cuda.synchronize()
        return {"ways": list(self.ways)}

    def run(self, request):
        call = self.ways[request["way"]]
        torch.backends.cuda.preferred_linalg_library("default" if request["way"] == OWN_CHOICE else "cusolver")
        start = time.perf_counter()
        for _ in range(request["count"]):
            self.outputs = call()
        torch.cuda.synchronize()
        return {"seconds": time.perf_counter() - start}

    def fetch(self, request):
        call, times = self.ways[request["way"]], []
        for _ in range(request["count"]):
            start = time.perf_counter()
            self.outputs = [output.cpu() for output in call()]
            times.append(time.perf_counter() - start)
        return {"times": times}

    def read(self, request):
        outputs = self.outputs
        if self.op == "qr":
            reflectors, scales = outputs
            outputs = [torch.linalg.householder_product(reflectors, scales), reflectors.triu()]
        output = outputs[request["output"]]
        if isinstance(output, tuple):
            output = torch.cat(output)
        if output.is_complex():
            output = torch.view_as_real(output.resolve_conj())
        return {"values": output.flatten()[request["positions"]].tolist()}


def start():
    global torch
    import torch

    began = time.perf_counter()
    if not torch.cuda.is_available():
        raise RuntimeError("it has no CUDA device")
    torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cuda.preferred_linalg_library("cusolver")
    torch.cuda.synchronize()
    seconds = time.perf_counter() - began
    about = f"PyTorch {torch.__version__} with CUDA {torch.version.cuda}, TF32 off, on {torch.cuda.get_device_name()}"
    return {"about": about, "seconds": seconds}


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
