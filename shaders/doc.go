// Package shaders holds every GPU kernel, and turns a primitive into launches
// for WebGPU or OpenCL. It serves tilemat's back ends and is not for direct use.
//
// # Writing a kernel
//
// A kernel is written once, in the subset of WGSL that package clc translates to
// OpenCL C. Its planner declares operands and parameters, then launches it:
//
//	k := p.kernel("axpy", x.Type)
//	k.in("x", &x)
//	k.out("y", &y)
//	k.scalar("alpha", x.Type, alpha)
//	k.param("n", x.Rows)
//	k.launch(ceilDiv(x.Rows, 64), 64, float64(x.Rows), func(w *writer) {
//		w.put(`fn run(group: u32, lane: u32) {
//	  let i = group * LANES + lane;
//	  if (i < p.n) { y_set(0u, i, 0u, T_fma(alpha_value(), x_get(0u, i, 0u), y_get(0u, i, 0u))); }
//	}`)
//	})
//
// The text is asked for only when no such kernel has been rendered yet, so all
// that changes it must pass through [kernel.constant] or [kernel.variant]. It
// defines run, which gets the index of its workgroup in a one-dimensional grid
// and its own index among that group's LANES invocations. Workgroup memory does
// not start as zeros, and every access must be kept in bounds by the kernel.
//
// # Arithmetic
//
// T is the type in which the kernel's element type is computed, R is its real
// type, and T4 holds four of them as x, y, z and w: a vector where
// [Planner.vectors] says so. T() is zero. Since T may be complex or emulated,
// arithmetic goes through functions such as T_add, T_fma and R_sqrt, which are
// linked in from lib/ as they are named; lib/README.md lists them. The types f32,
// f64, c64, c128 and i32 may be named outright in the same way, as in f64_add.
//
// # Operands
//
// An operand called a has these functions, over u32 indices and its own Compute
// type. All apply its Conj; get and set also apply its Storage.
//
//	a_get(batch, i, j)     a_set(batch, i, j, v)    a_stored(i, j) -> bool
//	a_index(batch, i, j)   the position of an element, for the four below
//	a_load(at)             a_store(at, v)
//	a_load4(at) -> T4      a_store4(at, v)          at is a multiple of 4
//
// Its offset and strides are p.a_offset, p.a_row, p.a_col and p.a_batch, which
// wrap when negative; the bounds of a Storage are bitcast<i32>(p.a_lo) and p.a_hi.
// The last two functions need an operand that [kernel.bind] declares wide, and a wide
// output has no set or store. Operands of one buffer share a binding.
//
// # Vendor code
//
// For OpenCL alone, a block "opencl { ... }" passes its C through, as a statement
// or at the top level. In it, parameters are p->name, and a_data points to the
// start of a's buffer, typed as its element (ushort for halves). A line that
// starts with #, such as "#pragma unroll", is kept in OpenCL C and dropped in WGSL.
package shaders
