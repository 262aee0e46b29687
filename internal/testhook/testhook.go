// Package testhook holds the switches that the product reads and only tests set.
package testhook

// AvoidOpenCLBuiltins makes OpenCL kernels use the same library functions as WebGPU's,
// but in native float64, which has no others. Tests set it before they open a device.
var AvoidOpenCLBuiltins bool
