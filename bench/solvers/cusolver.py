"""Times cuSOLVER through PyTorch, and prints the columns that main.go describes.

    python3 bench/solvers/cusolver.py solve:4096 cholesky:4096 eigh:1024 svd:1024
"""

import sys
import time

import torch

RUNS = 5
THRESHOLD = 30

torch.backends.cuda.matmul.allow_tf32 = False
torch.backends.cuda.preferred_linalg_library("cusolver")


def norm(m):
    return torch.linalg.matrix_norm(m, 1)


def trials(name, n, dtype):
    """Returns each way to do a case, and the relative residual of a result."""
    torch.manual_seed(1)
    a, b = (torch.randn(n, cols, dtype=dtype, device="cuda") for cols in (n, 1))
    if name in ("cholesky", "eigh"):
        a = a + a.T
    if name == "cholesky":
        a += (n + 10) * torch.eye(n, dtype=dtype, device="cuda")

    def rebuilt(product):
        return norm(product - a) / norm(a)

    return {
        "solve": ([lambda: torch.linalg.solve(a, b)], lambda x: norm(a @ x - b) / norm(a) / norm(x)),
        "cholesky": (
            [lambda: torch.linalg.cholesky(a), lambda: torch.linalg.cholesky(a, upper=True).T],
            lambda l: rebuilt(l @ l.T),
        ),
        "eigh": ([lambda: torch.linalg.eigh(a)], lambda r: rebuilt(r[1] * r[0] @ r[1].T)),
        # The third driver, gesvda, goes through AᵀA.
        "svd": (
            [lambda d=d: torch.linalg.svd(a, full_matrices=False, driver=d) for d in ("gesvd", "gesvdj")],
            lambda r: rebuilt(r[0] * r[1] @ r[2]),
        ),
    }[name]


def timed(call):
    torch.cuda.synchronize()
    start = time.perf_counter()
    result = call()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) * 1e3, result


for case in sys.argv[1:]:
    name, size = case.split(":")
    for dtype in (torch.float32, torch.float64):
        ways, residual = trials(name, int(size), dtype)
        rows = []
        for call in ways:
            first, result = timed(call)
            best = min(timed(call)[0] for _ in range(RUNS))
            units = float(residual(result)) / (int(size) * torch.finfo(dtype).eps)
            if units < THRESHOLD:
                rows.append((best, first, units))
        if not rows:
            sys.exit(f"cuSOLVER gave a wrong result for {name}")
        best, first, units = min(rows)
        type_name = str(dtype).removeprefix("torch.")
        print(f"cuSOLVER\tcuda\t{type_name}\t{name}\t{size}\t{first:.1f}\t{best:.2f}\t{units:.2g}", flush=True)
