// Package shaders turns a primitive into launches of GPU kernels, for WebGPU or
// OpenCL. It and the packages under it serve tilemat's back ends and are not for direct use.
//
// [Planner.Plan] hands each primitive to a family: gemm, elementwise, reduce, scan,
// softmax, scatter, sort, distances, fft, sparse or factor. A family's folder has its kernels, as .wgsl templates,
// beside the Go that chooses and launches them. Package kernel builds, caches and links
// the programs, package template renders their text, lib holds the functions that all
// share, and package clc translates WGSL to OpenCL C.
//
// # Writing a kernel
//
// A kernel is written once, in the subset of WGSL that package clc translates. Its
// file defines run, which gets the member of the batch that it works on, the index of
// its workgroup among that member's, and its own index among that group's LANES
// invocations. This is axpy.wgsl:
//
//	// y += alpha·x. Each invocation takes UNROLL elements, a workgroup apart.
//	fn run(member: u32, group: u32, lane: u32) {
//	  $for n in 0..UNROLL
//	  let i${n} = (group * UNROLL + ${n}u) * LANES + lane;
//	  if (i${n} < p.count) {
//	    y_set(member, i${n}, 0u, T_fma(alpha_value(), x_get(member, i${n}, 0u), y_get(member, i${n}, 0u)));
//	  }
//	  $end
//	}
//
// The Go beside it declares what the file refers to, and launches it:
//
//	//go:embed *.wgsl
//	var files embed.FS
//	var axpySource = kernel.NewSource(files, "axpy")
//
//	k := p.Kernel(axpySource, x.Type)
//	k.In("x", &x)
//	k.Out("y", &y)
//	k.Scalar("alpha", x.Type, alpha)
//	k.Param("count", x.Rows)
//	k.Constant("UNROLL", 4)
//	k.LaunchBatch(y.Members(), kernel.CeilDiv(x.Rows, 4*64), 64, float64(x.Rows))
//
// A kernel that divides a batch among workgroups in its own way, as those for maps and
// products do, is launched with Launch. Its run takes only the group and the lane.
//
// Workgroup memory does not start as zeros, and the kernel must keep every access in
// bounds. Top-level declarations start in the first column. A file that is only
// included by others has a name that ends in .inc.wgsl. scatter is the shortest family.
//
// # Templates and the cache
//
// Package template describes the syntax: ${...}, $if, $for, $let, $macro and $include.
// A template sees only these names:
//
//	those declared with Constant, Int, Bool, Text or Generated, and LANES
//	a.wide, a.structured                   for each operand a
//	a.type, a.size, a.half, a.complex,     for each operand, and for T: the name of its Compute type,
//	a.double, a.emulated, a.vector         the bytes of an element, and so on
//	opencl, software                       the language, and whether the GPU is emulated on the CPU
//
// The list of declarations is also the key under which the program is cached, so whatever
// changes the text changes the key. The values of Param and Scalar, and an operand's
// offset and strides, are passed at run time and are not in it: a new size compiles
// nothing. Declaring allocates nothing, provided that names are not built for each launch.
//
// # General and specialized kernels
//
// A kernel that is slow to compile, or has many variants, should have a general one to stand in
// for it. Set its Gain, and launch the general one where Launch returns false. The two must give
// the same bits: kernel/specialize.go has the rules, and factor/triangular.go is a short example.
//
// # Arithmetic
//
// T is the type in which the kernel's element type is computed, R is its real
// type, and T4 holds four of them as x, y, z and w: a vector where
// T.vector is set. T() is zero. Since T may be complex or emulated,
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
// The last two functions need an operand that [kernel.Kernel.Bind] declares wide, and a wide
// output has no set or store. Operands of one buffer share a binding, and so
// each way of sharing is a variant, unless the inputs are declared with InMayAlias.
//
// # Vendor code
//
// For OpenCL alone, a block "opencl { ... }" passes its C through, as a statement
// or at the top level. In it, parameters are p->name, and a_data points to the
// start of a's buffer, typed as its element (ushort for halves). A line that
// starts with #, such as "#pragma unroll", is kept in OpenCL C and dropped in WGSL.
// The browser's build leaves out every file that has such a block.
package shaders
