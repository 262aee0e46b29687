package blas

import "github.com/tilemat/tilemat/internal/blas"

// KernelMode says in which order a kernel's taps meet a patch.
type KernelMode int

// The modes, with CLBlast's values.
const (
	// CrossCorrelation takes the taps as they lie, as neural networks do.
	CrossCorrelation KernelMode = blas.CrossCorrelation
	// Convolution takes them backwards.
	Convolution KernelMode = blas.Convolution
)

// Window is the geometry of [Im2col], [Col2im] and [Convgemm].
//
// An image has a row for each channel, of Height·Width pixels in row-major order.
// A kernel has KernelHeight·KernelWidth taps for each channel, and the count of
// its positions is the product of the two results of [Window.Output].
type Window struct {
	// Mode is CrossCorrelation if it is 0.
	Mode                      KernelMode
	Channels, Height, Width   int
	KernelHeight, KernelWidth int
	// The image is taken to have this many zeros on each side.
	PadHeight, PadWidth int
	// The strides part the kernel's positions, and the dilations its taps. Each is 1 if it is 0.
	StrideHeight, StrideWidth     int
	DilationHeight, DilationWidth int
}

// Output returns the height and the width of a convolution's result.
func (w Window) Output() (height, width int) {
	u := w.untyped()
	return u.Y.Positions(), u.X.Positions()
}

func (w Window) untyped() *blas.Window {
	return &blas.Window{
		Mode: int(w.Mode), Channels: w.Channels,
		Y: blas.Axis{Size: w.Height, Kernel: w.KernelHeight, Pad: w.PadHeight, Stride: w.StrideHeight, Dilation: w.DilationHeight},
		X: blas.Axis{Size: w.Width, Kernel: w.KernelWidth, Pad: w.PadWidth, Stride: w.StrideWidth, Dilation: w.DilationWidth},
	}
}
