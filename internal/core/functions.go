package core

import "github.com/tilemat/tilemat/internal/driver"

// Sqrt returns the square root of each element.
func (m *Matrix) Sqrt() *Matrix { return m.unary("Sqrt", floatTypes, opcode(driver.Sqrt)) }

// Exp returns e raised to the power of each element.
func (m *Matrix) Exp() *Matrix { return m.unary("Exp", floatTypes, opcode(driver.Exp)) }

// Log returns the natural logarithm of each element.
func (m *Matrix) Log() *Matrix { return m.unary("Log", floatTypes, opcode(driver.Log)) }

// Sin returns the sine of each element.
func (m *Matrix) Sin() *Matrix { return m.unary("Sin", floatTypes, opcode(driver.Sin)) }

// Cos returns the cosine of each element.
func (m *Matrix) Cos() *Matrix { return m.unary("Cos", floatTypes, opcode(driver.Cos)) }

// Tan returns the tangent of each element.
func (m *Matrix) Tan() *Matrix { return m.unary("Tan", floatTypes, opcode(driver.Tan)) }

// Asin returns the inverse sine of each element.
func (m *Matrix) Asin() *Matrix { return m.unary("Asin", floatTypes, opcode(driver.Asin)) }

// Acos returns the inverse cosine of each element.
func (m *Matrix) Acos() *Matrix { return m.unary("Acos", floatTypes, opcode(driver.Acos)) }

// Atan returns the inverse tangent of each element.
func (m *Matrix) Atan() *Matrix { return m.unary("Atan", floatTypes, opcode(driver.Atan)) }

// Sinh returns the hyperbolic sine of each element.
func (m *Matrix) Sinh() *Matrix { return m.unary("Sinh", floatTypes, opcode(driver.Sinh)) }

// Cosh returns the hyperbolic cosine of each element.
func (m *Matrix) Cosh() *Matrix { return m.unary("Cosh", floatTypes, opcode(driver.Cosh)) }

// Tanh returns the hyperbolic tangent of each element.
func (m *Matrix) Tanh() *Matrix { return m.unary("Tanh", floatTypes, opcode(driver.Tanh)) }

// Asinh returns the inverse hyperbolic sine of each element.
func (m *Matrix) Asinh() *Matrix { return m.unary("Asinh", floatTypes, opcode(driver.Asinh)) }

// Acosh returns the inverse hyperbolic cosine of each element.
func (m *Matrix) Acosh() *Matrix { return m.unary("Acosh", floatTypes, opcode(driver.Acosh)) }

// Atanh returns the inverse hyperbolic tangent of each element.
func (m *Matrix) Atanh() *Matrix { return m.unary("Atanh", floatTypes, opcode(driver.Atanh)) }

// Neg returns each element with its sign changed.
func (m *Matrix) Neg() *Matrix { return m.unary("Neg", allTypes, opcode(driver.Neg)) }

// Abs returns the magnitude of each element; a complex one keeps its type.
func (m *Matrix) Abs() *Matrix { return m.unary("Abs", allTypes, magnitude) }

// Sign returns −1, 0, 1 or NaN for each element, or z/|z| for a complex one.
func (m *Matrix) Sign() *Matrix { return m.unary("Sign", allTypes, opcode(driver.Sign)) }

// Conj returns the complex conjugate of each element.
func (m *Matrix) Conj() *Matrix { return m.unary("Conj", allTypes, opcode(driver.Conj)) }

func magnitude(e *driver.Expr, x, _, _ driver.Value) driver.Value {
	return e.Convert(typeOf(e, x), e.Apply(driver.Abs, x))
}
