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
