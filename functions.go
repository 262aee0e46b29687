package tilemat

// Sqrt returns the square root of each element.
func (m *Matrix[T]) Sqrt() *Matrix[T] { return typed[T](m.core().Sqrt()) }

// Exp returns e raised to the power of each element.
func (m *Matrix[T]) Exp() *Matrix[T] { return typed[T](m.core().Exp()) }

// Log returns the natural logarithm of each element.
func (m *Matrix[T]) Log() *Matrix[T] { return typed[T](m.core().Log()) }

// Sin returns the sine of each element.
func (m *Matrix[T]) Sin() *Matrix[T] { return typed[T](m.core().Sin()) }

// Cos returns the cosine of each element.
func (m *Matrix[T]) Cos() *Matrix[T] { return typed[T](m.core().Cos()) }

// Tan returns the tangent of each element.
func (m *Matrix[T]) Tan() *Matrix[T] { return typed[T](m.core().Tan()) }

// Asin returns the inverse sine of each element.
func (m *Matrix[T]) Asin() *Matrix[T] { return typed[T](m.core().Asin()) }

// Acos returns the inverse cosine of each element.
func (m *Matrix[T]) Acos() *Matrix[T] { return typed[T](m.core().Acos()) }

// Atan returns the inverse tangent of each element.
func (m *Matrix[T]) Atan() *Matrix[T] { return typed[T](m.core().Atan()) }

// Sinh returns the hyperbolic sine of each element.
func (m *Matrix[T]) Sinh() *Matrix[T] { return typed[T](m.core().Sinh()) }

// Cosh returns the hyperbolic cosine of each element.
func (m *Matrix[T]) Cosh() *Matrix[T] { return typed[T](m.core().Cosh()) }

// Tanh returns the hyperbolic tangent of each element.
func (m *Matrix[T]) Tanh() *Matrix[T] { return typed[T](m.core().Tanh()) }

// Asinh returns the inverse hyperbolic sine of each element.
func (m *Matrix[T]) Asinh() *Matrix[T] { return typed[T](m.core().Asinh()) }

// Acosh returns the inverse hyperbolic cosine of each element.
func (m *Matrix[T]) Acosh() *Matrix[T] { return typed[T](m.core().Acosh()) }

// Atanh returns the inverse hyperbolic tangent of each element.
func (m *Matrix[T]) Atanh() *Matrix[T] { return typed[T](m.core().Atanh()) }

// Neg returns each element with its sign changed.
func (m *Matrix[T]) Neg() *Matrix[T] { return typed[T](m.core().Neg()) }

// Abs returns the magnitude of each element; a complex one keeps its type.
func (m *Matrix[T]) Abs() *Matrix[T] { return typed[T](m.core().Abs()) }

// Sign returns −1, 0, 1 or NaN for each element, or z/|z| for a complex one.
func (m *Matrix[T]) Sign() *Matrix[T] { return typed[T](m.core().Sign()) }

// Conj returns the complex conjugate of each element.
func (m *Matrix[T]) Conj() *Matrix[T] { return typed[T](m.core().Conj()) }
