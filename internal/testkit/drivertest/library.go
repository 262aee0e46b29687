package drivertest

import "github.com/tilemat/tilemat/shaders/kernel"

// With $TILEMAT_TEST_NO_BUILTINS, OpenCL runs the functions that WebGPU runs. That
// lets PoCL's fast math stand in for Metal's.
func init() { kernel.AvoidOpenCLBuiltins = isSet("TILEMAT_TEST_NO_BUILTINS") }
