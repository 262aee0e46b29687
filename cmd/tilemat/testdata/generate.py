"""Makes this folder's files with NumPy and SciPy."""
import numpy as np
import scipy.io

random = np.random.default_rng(1)
a = random.standard_normal((13, 17)).astype("f4")
b = random.standard_normal((17, 5)).astype("f4")
np.save("a32.npy", a)
np.save("b32.npy", np.asfortranarray(b))
np.save("product32.npy", a @ b)

a, b = random.standard_normal((7, 11)), random.standard_normal((11, 3))
np.savetxt("a.csv", a, delimiter=",")
scipy.io.mmwrite("b.mtx", b)
np.savez("ab.npz", a=a, b=b)
np.save("product64.npy", a @ b)

x = (random.standard_normal((40, 3)) + [0, 1e4, -5]).astype("f4")
x[::7, 0] = np.nan
np.save("samples.npy", x)
x = x.astype("f8")
stats = [(x == x).sum(0), np.nanmean(x, 0), np.nanstd(x, 0, ddof=1), np.nanmin(x, 0), np.nanmax(x, 0)]
np.save("stats.npy", np.array(stats, "f4"))
