package cpu

import "github.com/tilemat/tilemat/internal/driver"

// runNative runs a primitive that needs Native, and reports whether op is one.
func (d *Device) runNative(op driver.Op) bool {
	switch op := op.(type) {
	case *LUSteps:
		byPrecision(op.A.Type, luSteps[float32], luSteps[float64])(d, op)
	case *CholeskySteps:
		byPrecision(op.A.Type, choleskySteps[float32], choleskySteps[float64])(d, op)
	case *QRSteps:
		byPrecision(op.A.Type, qrSteps[float32], qrSteps[float64])(d, op)
	case *Survey:
		byPrecision(op.A.Type, survey[float32], survey[float64])(d, op)
	case *CopySymmetric:
		byPrecision(op.A.Type, copySymmetric[float32], copySymmetric[float64])(d, op)
	case *PackedSpectrum:
		byPrecision(op.Dst.Type.Real(), packedSpectrum[float32], packedSpectrum[float64])(d, op)
	default:
		return false
	}
	return true
}

func byPrecision[F any](t driver.DType, single, double F) F {
	if t == driver.Float32 {
		return single
	}
	return double
}
