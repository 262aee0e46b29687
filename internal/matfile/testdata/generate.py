"""Makes this folder's files with NumPy, on x86-64 for its long double."""
import numpy as np

signed = np.array([[1, -2, 3], [-4, 5, 127]])
arrays = {}
for code in "i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 f16 c8 c16 c32".split():
    values = abs(signed) if code[0] == "u" else signed * (1 + 2j) if code[0] == "c" else signed
    for name, byte_order in (("little", "<"), ("big", ">")):
        for order in "CF":
            arrays[f"{code}-{name}-{order}"] = np.array(values, dtype=byte_order + code, order=order)
np.savez_compressed("dtypes.npz", **arrays)

for name in "float16 float32 float64 complex64 complex128 int32".split():
    np.save(f"{name}.npy", signed.astype(name))

batches = {}
counting = np.arange(24).reshape(2, 3, 4)
for name, matrix in arrays.items():
    batches[name] = np.array(counting, dtype=matrix.dtype, order=name[-1])
batches["long-F"] = np.asfortranarray(np.arange(70 * 6, dtype="f4").reshape(70, 2, 3))
np.savez_compressed("batches.npz", **batches)

for shape in (0, 2, 3), (1, 2, 3), (4, 1, 1), (4, 0, 3), (2, 3, 4):
    np.save("batch-%dx%dx%d.npy" % shape, np.arange(np.prod(shape), dtype="f4").reshape(shape))
