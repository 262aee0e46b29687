package half

import (
	"math"
	"testing"
)

func TestEveryValueAndEveryTie(t *testing.T) {
	value := func(h uint16) float64 {
		if h < 0x400 {
			return math.Ldexp(float64(h), -24)
		}
		return math.Ldexp(float64(h&0x3ff|0x400), int(h>>10)-25)
	}
	for h := range uint16(infinity) {
		x := value(h)
		if ToFloat64(h) != x || ToFloat64(h|signBit) != -x {
			t.Fatalf("%#x reads as %g, want %g", h, ToFloat64(h), x)
		}
		tie := (x + value(h+1)) / 2
		for in, want := range map[float64]uint16{x: h, math.Nextafter(tie, 0): h, tie: h + h&1, math.Nextafter(tie, 1e9): h + 1} {
			if FromFloat64(in) != want || FromFloat64(-in) != want|signBit {
				t.Fatalf("%g rounds to %#x, want %#x", in, FromFloat64(in), want)
			}
		}
	}
}

func TestSpecialValues(t *testing.T) {
	if !math.IsNaN(ToFloat64(FromFloat64(math.NaN()))) || !math.IsInf(ToFloat64(FromFloat32(-1e30)), -1) {
		t.Error("NaN or infinity was lost")
	}
}
