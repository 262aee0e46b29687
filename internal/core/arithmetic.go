package core

import "github.com/tilemat/tilemat/internal/driver"

// AddScalar returns m + s.
func (m *Matrix) AddScalar(s complex128) *Matrix {
	return m.withScalar("AddScalar", driver.AllTypes, opcode(driver.Add), s)
}

// SubScalar returns m − s.
func (m *Matrix) SubScalar(s complex128) *Matrix {
	return m.withScalar("SubScalar", driver.AllTypes, opcode(driver.Sub), s)
}

// Scale returns m·s.
func (m *Matrix) Scale(s complex128) *Matrix {
	return m.withScalar("Scale", driver.AllTypes, opcode(driver.Mul), s)
}

// DivScalar returns m / s.
func (m *Matrix) DivScalar(s complex128) *Matrix {
	return m.withScalar("DivScalar", driver.AllTypes, opcode(driver.Div), s)
}

// PowScalar returns each element raised to the power s.
func (m *Matrix) PowScalar(s complex128) *Matrix {
	return m.withScalar("PowScalar", driver.AllTypes, opcode(driver.Pow), s)
}

// ModScalar returns each element modulo s.
func (m *Matrix) ModScalar(s complex128) *Matrix {
	return m.withScalar("ModScalar", driver.OrderedTypes, opcode(driver.Mod), s)
}

// ScalarSub returns s − m.
func (m *Matrix) ScalarSub(s complex128) *Matrix {
	return m.withScalar("ScalarSub", driver.AllTypes, swapped(opcode(driver.Sub)), s)
}

// ScalarDiv returns s divided by each element.
func (m *Matrix) ScalarDiv(s complex128) *Matrix {
	return m.withScalar("ScalarDiv", driver.AllTypes, swapped(opcode(driver.Div)), s)
}
