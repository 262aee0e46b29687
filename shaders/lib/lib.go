// Package lib holds the WGSL functions that all kernels share. README.md lists them.
package lib

import "embed"

// Files has a folder for each kind of element type.
//
//go:embed */*.wgsl
var Files embed.FS
