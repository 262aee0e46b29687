package drivertest_test

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
)

func seededBytes(size int, seed byte) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data) // never fails
	return data
}

// bufferHolding returns a buffer with the given contents, for the length of the test.
func bufferHolding(tb testing.TB, dev driver.Device, data []byte) driver.Buffer {
	tb.Helper()
	b, err := dev.Alloc(len(data))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { dev.Free(b) })
	if err := dev.Write(b, 0, data); err != nil {
		tb.Fatal(err)
	}
	return b
}

func expectBytes(tb testing.TB, dev driver.Device, b driver.Buffer, offset int, want []byte) {
	tb.Helper()
	got := make([]byte, len(want))
	if err := dev.Read(tb.Context(), b, offset, got); err != nil {
		tb.Fatal(err)
	}
	if !bytes.Equal(got, want) {
		tb.Fatalf("%d bytes at offset %d differ from what was written", len(want), offset)
	}
}

func TestDeviceDescribesItself(t *testing.T) {
	drivertest.Each(t, func(t *testing.T, dev driver.Device) {
		info := dev.Info()
		t.Logf("%+v", *info)
		if info.Backend == "" || info.Name == "" || info.Limits.MaxBuffer < 128<<20 || info.Limits.MaxBindings < 8 {
			t.Error("the description is incomplete")
		}
	})
}

func TestAllocSizes(t *testing.T) {
	drivertest.Each(t, func(t *testing.T, dev driver.Device) {
		for _, size := range []int{0, 1, 2, 15, 16, 17, 255, 256, 257, 4097, 1<<20 + 1} {
			b, err := dev.Alloc(size)
			if err != nil {
				t.Fatal(err)
			}
			if b.Size() < size || b.Size()%16 != 0 {
				t.Errorf("asked for %d bytes, got %d", size, b.Size())
			}
			data := seededBytes(b.Size(), 1)
			if err := dev.Write(b, 0, data); err != nil {
				t.Fatal(err)
			}
			expectBytes(t, dev, b, 0, data)
			dev.Free(b)
		}
		if _, err := dev.Alloc(dev.Info().Limits.MaxBuffer + 1); !errors.Is(err, driver.ErrTooLarge) {
			t.Errorf("past the limit: got %v, want ErrTooLarge", err)
		}
	})
}

func TestReadAnyRange(t *testing.T) {
	drivertest.Each(t, func(t *testing.T, dev driver.Device) {
		data := seededBytes(64, 2)
		b := bufferHolding(t, dev, data)
		for _, offset := range []int{0, 1, 2, 3, 4, 6, 57} {
			for _, size := range []int{0, 1, 2, 4, 7} {
				expectBytes(t, dev, b, offset, data[offset:offset+size])
			}
		}
	})
}

func TestWritesApplyInOrderAndKeepNoSource(t *testing.T) {
	drivertest.Each(t, func(t *testing.T, dev driver.Device) {
		want := seededBytes(4096, 3)
		b := bufferHolding(t, dev, want)
		random := rand.New(rand.NewPCG(1, 2))
		for i := range 2000 {
			offset := 4 * random.IntN(1000)
			part := seededBytes(4*random.IntN(24), byte(i))
			copy(want[offset:], part)
			if err := dev.Write(b, offset, part); err != nil {
				t.Fatal(err)
			}
			clear(part)
		}
		expectBytes(t, dev, b, 0, want)
	})
}

// The size takes every staging ring round more than once.
func TestLargeTransfers(t *testing.T) {
	data := seededBytes(81<<20+12, 4)
	drivertest.Each(t, func(t *testing.T, dev driver.Device) {
		b := bufferHolding(t, dev, data)
		expectBytes(t, dev, b, 3, data[3:len(data)-2])
	})
}

func TestCancelledReadLeavesTheDeviceWorking(t *testing.T) {
	drivertest.Each(t, func(t *testing.T, dev driver.Device) {
		data := seededBytes(256, 5)
		b := bufferHolding(t, dev, data)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		// A device that has nothing to wait for may just answer.
		if err := dev.Read(ctx, b, 0, make([]byte, 256)); err != nil && !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want context.Canceled", err)
		}
		if err := dev.Wait(t.Context()); err != nil {
			t.Error(err)
		}
		expectBytes(t, dev, b, 0, data)
	})
}

func TestEveryCallFailsAfterClose(t *testing.T) {
	for _, name := range drivertest.Names() {
		t.Run(name, func(t *testing.T) {
			dev := drivertest.Open(t, name, drivertest.Options())
			b := bufferHolding(t, dev, make([]byte, 16))
			if err := dev.Close(); err != nil {
				t.Fatal(err)
			}
			_, allocErr := dev.Alloc(16)
			for call, err := range map[string]error{
				"Alloc": allocErr,
				"Write": dev.Write(b, 0, make([]byte, 16)),
				"Read":  dev.Read(t.Context(), b, 0, make([]byte, 16)),
				"Run":   dev.Run(driver.Fill(driver.Dense(b, driver.Float32, 2, 2), 1), nil),
				"Wait":  dev.Wait(t.Context()),
			} {
				if !errors.Is(err, driver.ErrClosed) {
					t.Errorf("%s: got %v, want ErrClosed", call, err)
				}
			}
		})
	}
}

func BenchmarkTransfer(b *testing.B) {
	for _, name := range drivertest.Names() {
		for _, size := range []int{4, 128 << 20} {
			b.Run(driver.Sprintf("%s/%d", name, size), func(b *testing.B) {
				dev := drivertest.Device(b, name)
				data, back := seededBytes(size, 6), make([]byte, size)
				buffer := bufferHolding(b, dev, data)
				expectBytes(b, dev, buffer, 0, data)
				for _, direction := range []struct {
					name string
					move func() error
				}{
					{"write", func() error { return errors.Join(dev.Write(buffer, 0, data), dev.Wait(b.Context())) }},
					{"read", func() error { return dev.Read(b.Context(), buffer, 0, back) }},
				} {
					b.Run(direction.name, func(b *testing.B) {
						b.SetBytes(int64(size))
						for b.Loop() {
							if err := direction.move(); err != nil {
								b.Fatal(err)
							}
						}
					})
				}
			})
		}
	}
}
