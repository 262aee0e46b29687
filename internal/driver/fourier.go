package driver

// FourierPass is one pass of Stockham's fast Fourier transform over each row of Src.
// A whole transform is a series of passes whose radices multiply to its Length.
//
// A row holds Length/Radix short transforms. Number j of them takes the Radix points at
//
//	j + r·Length/Radix
//
// and stores its output k, times Scale and any factor, at
//
//	j mod Done + Done·(k + Radix·⌊j/Done⌋).
//
// Src and Dst have the type of Roots, which is complex, or that of its parts. A real Dst
// takes the real parts. In a first pass Src may have fewer than Length columns, and the
// rest read as 0. In a last pass Dst may, and the rest are dropped. Each has at least one.
type FourierPass struct {
	Dst, Src Operand
	// Done is the product of the radices of the earlier passes.
	Length, Radix, Done int
	// Roots is a Contiguous table of the powers of w = exp(−2πi/Radix), at the start of its buffer.
	//
	// If it is the one row wᵏ, the short transforms run as butterflies. Radix and its prime
	// factors are then within the bounds that the back end states.
	// If it is the whole matrix wʳᵏ, they are products with it, and Radix may be any.
	Roots Operand
	// Factors, if it has a Buf, has Radix rows, and multiplies output k of transform j by
	// its element (k, ⌊j/FactorRun()⌋).
	Factors Operand
	Scale   float64
	// Inverse conjugates Roots and Factors.
	Inverse bool
	// HalfSpectrum says that Src is the first half of the spectrum of a real row. Points 0
	// and Length/2 have no mirror image, so each reads as half of its real part.
	HalfSpectrum bool
}

// MaxButterflyPrime is the largest prime for which every back end with butterflies has one.
const MaxButterflyPrime = 7

// ButterflyRadix returns the radix of the first stage of a transform of n > 1 points: a power
// of two up to limit, or else the least prime factor.
func ButterflyRadix(n, limit int) int {
	if power := n & -n; power == 2*limit {
		return limit / 2 // which spares a stage of radix 2
	} else if power > 1 {
		return min(power, limit)
	}
	radix := 3
	for n%radix != 0 {
		radix += 2
	}
	return radix
}

// Direct reports whether the short transforms are products with Roots.
func (f *FourierPass) Direct() bool { return f.Roots.Rows == f.Radix }

// FactorRun returns how many transforms in a row share a column of Factors: Done, or in a last pass 1.
func (f *FourierPass) FactorRun() int {
	if f.Done*f.Radix == f.Length {
		return 1
	}
	return f.Done
}

// Name implements Op.
func (*FourierPass) Name() string { return "Fourier pass" }

// Cost implements Op.
func (*FourierPass) Cost() float64 { return singlePass }

// Bytes implements Op.
func (f *FourierPass) Bytes() int64 { return (f.Src.bytes() + f.Dst.bytes()) * int64(f.Dst.Members()) }
