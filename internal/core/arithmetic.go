package core

import "github.com/tilemat/tilemat/internal/driver"

// Add returns m + b.
func (m *Matrix) Add(b *Matrix) *Matrix { return m.binary("Add", allTypes, opcode(driver.Add), b) }

// Sub returns m − b.
func (m *Matrix) Sub(b *Matrix) *Matrix { return m.binary("Sub", allTypes, opcode(driver.Sub), b) }

// MulElem returns the product of m and b, element by element.
func (m *Matrix) MulElem(b *Matrix) *Matrix {
	return m.binary("MulElem", allTypes, opcode(driver.Mul), b)
}

// DivElem returns m / b, element by element.
func (m *Matrix) DivElem(b *Matrix) *Matrix {
	return m.binary("DivElem", allTypes, opcode(driver.Div), b)
}

// Pow returns m raised to the power b, element by element.
func (m *Matrix) Pow(b *Matrix) *Matrix { return m.binary("Pow", allTypes, opcode(driver.Pow), b) }

// Minimum returns the lesser of m and b at each element, or NaN if either is.
func (m *Matrix) Minimum(b *Matrix) *Matrix {
	return m.binary("Minimum", orderedTypes, opcode(driver.Minimum), b)
}

// Maximum returns the greater of m and b at each element, or NaN if either is.
func (m *Matrix) Maximum(b *Matrix) *Matrix {
	return m.binary("Maximum", orderedTypes, opcode(driver.Maximum), b)
}

// AddScalar returns m + s.
func (m *Matrix) AddScalar(s complex128) *Matrix {
	return m.withScalar("AddScalar", allTypes, opcode(driver.Add), s)
}

// SubScalar returns m − s.
func (m *Matrix) SubScalar(s complex128) *Matrix {
	return m.withScalar("SubScalar", allTypes, opcode(driver.Sub), s)
}

// Scale returns m·s.
func (m *Matrix) Scale(s complex128) *Matrix {
	return m.withScalar("Scale", allTypes, opcode(driver.Mul), s)
}

// DivScalar returns m / s.
func (m *Matrix) DivScalar(s complex128) *Matrix {
	return m.withScalar("DivScalar", allTypes, opcode(driver.Div), s)
}

// PowScalar returns each element raised to the power s.
func (m *Matrix) PowScalar(s complex128) *Matrix {
	return m.withScalar("PowScalar", allTypes, opcode(driver.Pow), s)
}

// ScalarSub returns s − m.
func (m *Matrix) ScalarSub(s complex128) *Matrix {
	return m.withScalar("ScalarSub", allTypes, swapped(opcode(driver.Sub)), s)
}

// ScalarDiv returns s divided by each element.
func (m *Matrix) ScalarDiv(s complex128) *Matrix {
	return m.withScalar("ScalarDiv", allTypes, swapped(opcode(driver.Div)), s)
}
