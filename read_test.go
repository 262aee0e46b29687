package tilemat_test

import (
	"slices"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

func TestReading(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		source := []float32{1, 2, 3, 4, 5, 6}
		m := tilemat.FromSlice(dev, 2, 3, source)
		clear(source) // the constructor is done with it
		must(t, m.T().ReadInto(ctx, source))
		if !slices.Equal(source, []float32{1, 4, 2, 5, 3, 6}) {
			t.Errorf("ReadInto gave %v", source)
		}
		if rows, err := m.ToRows(ctx); err != nil || len(rows) != 2 || !slices.Equal(rows[1], []float32{4, 5, 6}) {
			t.Errorf("ToRows gave %v, %v", rows, err)
		}
		if values, err := m.Row(1).Values(ctx); err != nil || !slices.Equal(slices.Collect(values), []float32{4, 5, 6}) {
			t.Errorf("Values failed: %v", err)
		}
		if v, err := m.Link().Neg().At(ctx, 1, 2); v != -6 || err != nil {
			t.Errorf("At gave %v, %v", v, err)
		}
		if v, err := row[complex64](dev, 1+2i).H().Item(ctx); v != 1-2i || err != nil {
			t.Errorf("Item gave %v, %v", v, err)
		}
		exactly(t, m.Like(1, 2), 0, 0)
		if got, want := m.String(), "2×3 float32 matrix on "+dev.String(); got != want {
			t.Errorf("String gave %q, want %q", got, want)
		}
	})
}

func TestText(t *testing.T) {
	dev := cpu(t)
	is := func(want string) func(string, error) {
		return func(got string, err error) {
			t.Helper()
			if got != want || err != nil {
				t.Errorf("got %v\n%s\nwant\n%s", err, got, want)
			}
		}
	}
	is("[0.1   NaN]\n[-20  +Inf]")(tilemat.FromRows(dev, [][]float32{{0.1, nan}, {-20, inf}}).Text(ctx))
	is("[   0  ...    99]\n ...\n[9900  ...  9999]")(counting(dev, 100, 100).Text(ctx, tilemat.EdgeItems(1)))
	is("[0.33-2i]")(row(dev, 1.0/3-2i).Text(ctx, tilemat.Precision(2)))
	is("[123456789]")(row[int32](dev, 123456789).Text(ctx))
	is("[0.09998]")(row(dev, tilemat.NewFloat16(0.1)).Text(ctx))
	is("[] (0×3)")(counting(dev, 0, 3).Text(ctx))
}

func TestFloat16(t *testing.T) {
	h := tilemat.NewFloat16(0.1)
	if h.Bits() != 0x2e66 || h != tilemat.Float16FromBits(0x2e66) || h.Float32() != 0.0999755859375 || h.String() != "0.1" {
		t.Errorf("0.1 is %v, with bits %#x", h, h.Bits())
	}
}

func TestOpen(t *testing.T) {
	t.Setenv("TILEMAT_DEVICE", "cpu")
	dev, err := tilemat.Open("", tilemat.Threads(1), tilemat.OpenOption{})
	must(t, err)
	defer dev.Close()
	if info := dev.Info(); info.Backend != "cpu" || info.Kind != tilemat.CPU || !info.NativeFloat64 || len(dev.PassedOver()) != 0 {
		t.Errorf("got %+v", info)
	}
	expectError(t, second(tilemat.Open("abacus")), tilemat.ErrUnavailable, "abacus")
	expectError(t, second(tilemat.Open("cpu", tilemat.Threads(-1))), tilemat.ErrArgument)
	for k, c := range tilemat.Devices() {
		if (k == 0) != (c.Reason == "") || k == 0 && c.Info == nil {
			t.Errorf("candidate %d is %+v", k, c)
		}
	}
}
