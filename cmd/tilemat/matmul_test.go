package main

import (
	"testing"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

// eachDevice runs test with the name of each device under test.
func eachDevice(t *testing.T, test func(t *testing.T, device string)) {
	t.Helper()
	for _, name := range drivertest.Names() {
		t.Run(name, func(t *testing.T) {
			drivertest.Device(t, name) // ends the test if it is missing
			test(t, name)
		})
	}
}

func TestMatMulGivesNumPysResult(t *testing.T) {
	inFolder(t, nil)
	eachDevice(t, func(t *testing.T, device string) {
		for _, files := range [][3]string{
			{"a32.npy", "b32.npy", "product32.npy"},
			{"a.csv", "b.mtx", "product64.npy"},
			{"ab.npz:a", "ab.npz:b", "product64.npy"},
		} {
			got, want := execute(t, "matmul", files[0], files[1], "--device", device, "-o", "c.npy"), loadFile(t, files[2])
			if got.status != 0 {
				t.Fatalf("%s: %+v", files, got)
			}
			expectClose(t, loadFile(t, "c.npy"), want, 2*17) // each side sums at most 17 terms near 1
		}
	})
}

// smallDevice claims to have no buffer above 256 bytes.
type smallDevice struct{ driver.Device }

func (d smallDevice) Info() *driver.Info {
	info := *d.Device.Info()
	info.Backend, info.Limits.MaxBuffer = "small", 256
	return &info
}

func TestMatMulPastTheLargestBuffer(t *testing.T) {
	inFolder(t, nil)
	drivertest.Each(t, func(t *testing.T, dev driver.Device) {
		got, err := multiply(t.Context(), core.NewDevice(smallDevice{dev}), []*table.Table{loadFile(t, "a32.npy"), loadFile(t, "b32.npy")})
		if err != nil {
			t.Fatal(err)
		}
		expectClose(t, got, loadFile(t, "product32.npy"), 2*17)
	})
}

func TestMatMulWidensToOneType(t *testing.T) {
	inFolder(t, map[string]string{"x.csv": "65536\n"})
	for _, name := range []string{"int32", "float32", "complex64"} {
		succeed(t, "convert", "x.csv", "--type", name, "-o", name+".npy")
	}
	for _, c := range []struct {
		a, b string
		want driver.DType
	}{
		{"int32.npy", "int32.npy", driver.Float64},
		{"float32.npy", "x.csv", driver.Float64},
		{"float32.npy", "complex64.npy", driver.Complex64},
		{"complex64.npy", "int32.npy", driver.Complex128},
	} {
		succeed(t, "matmul", c.a, c.b, "--device", "cpu", "-o", "c.npy")
		if got := loadFile(t, "c.npy"); got.Type != c.want || got.At(0) != 1<<32 {
			t.Errorf("%s times %s: got %v %v", c.a, c.b, got.Type, got.At(0))
		}
	}
}

func TestMatMulOfStandardInput(t *testing.T) {
	if got := executeWith(t.Context(), "1 2\n3 4\n", "matmul", "-", "-", "--device", "cpu"); got != (outcome{stdout: "7,10\n15,22\n"}) {
		t.Errorf("got %+v", got)
	}
}
