package matio_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/matio"
)

func Example() {
	ctx := context.Background()
	dev, err := tilemat.Open("cpu")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = dev.Close() }()

	var info matio.Info
	a, _ := matio.Read[float64](ctx, dev, strings.NewReader("width;height\n1,5;2\n3;4,25\n"), matio.Describe(&info))
	fmt.Println(strings.Join(info.Notes, "\n"))
	// A matrix that could not be read carries the error to here.
	if err := matio.Write(ctx, os.Stdout, a.T(), matio.Labels(nil, info.Header)); err != nil {
		fmt.Println(err)
	}
	// Output:
	// took line 1 for the header: "width, height"
	// took commas for decimal marks, as in "1,5" on line 2
	// width,1.5,3
	// height,2,4.25
}

func TestViewRoundTripsOnEachDevice(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		var file bytes.Buffer
		a := tilemat.FromRows(dev, [][]float32{{1, 2, 3}, {4, 5, 6}})
		if err := matio.Write(t.Context(), &file, a.T(), matio.Format("npz"), matio.AsMember("t")); err != nil {
			t.Fatal(err)
		}
		b, _ := matio.Read[float32](t.Context(), dev, &file, matio.Member("t"))
		devicetest.Expect(t, b, 0, 1, 4, 2, 5, 3, 6)
	})
}

func TestBatchRoundTripsOnEachDevice(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		all := tilemat.FromSlice(dev, 4, 3, []float32{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}).Batched(2).T()
		want := []complex128{1, 4, 2, 5, 3, 6, 7, 10, 8, 11, 9, 12}
		for count := range 3 {
			var file bytes.Buffer
			if err := matio.Write(t.Context(), &file, all.Members(0, count), matio.Format("npy")); err != nil {
				t.Fatal(err)
			}
			b, err := matio.Read[float32](t.Context(), dev, &file)
			if err != nil || !b.IsBatch() || b.Count() != count || b.Rows() != 3 || b.Cols() != 2 {
				t.Fatalf("a batch of %d came back as %v, %v", count, b, err)
			}
			devicetest.Expect(t, b, 0, want[:6*count]...)
		}
	})
}

func TestNothingIsNarrowedUnasked(t *testing.T) {
	dev := devicetest.Device(t, "cpu")
	file, _ := testdata.ReadFile("testdata/int64.npy")
	m, err := matio.Read[float32](t.Context(), dev, bytes.NewReader(file))
	if !errors.Is(err, matio.ErrValue) || !errors.Is(m.Err(), matio.ErrValue) || !strings.Contains(err.Error(), "matio.Round()") {
		t.Errorf("got %v", err)
	}
	m, _ = matio.Read[float32](t.Context(), dev, bytes.NewReader(file), matio.Round())
	devicetest.Expect(t, m, 0, 1, -2, 3, 5e9)
}

func TestTextOptions(t *testing.T) {
	const file = "title\n0:1:2:3\n!note\n7:1,5:x:?\n:::\nend\n"
	m, _ := matio.Read[tilemat.Float16](t.Context(), devicetest.Device(t, "cpu"), strings.NewReader(file),
		matio.Skip(1), matio.SkipFooter(1), matio.Header(1), matio.RowNames(true), matio.Delimiter(":"), matio.Decimal("comma"),
		matio.Comment("!"), matio.Columns("2,4"), matio.Missing("?"), matio.KeepEmpty(), matio.MaxBytes(100), matio.ReadOption{})
	var got strings.Builder
	if err := matio.Write(t.Context(), &got, m); err != nil || got.String() != "1.5,NaN\nNaN,NaN\n" {
		t.Errorf("got %q, %v", &got, err)
	}
}

func TestScopeOwnsWhatIsRead(t *testing.T) {
	scope := devicetest.Device(t, "cpu").NewScope()
	m, err := matio.Read[int32](t.Context(), scope, strings.NewReader("1"))
	if scope.Close(); err != nil || !errors.Is(m.Err(), tilemat.ErrFreed) {
		t.Errorf("got %v, and %v after Close", err, m.Err())
	}
}

func TestNilArgumentsAreErrors(t *testing.T) {
	dev := devicetest.Device(t, "cpu")
	var noContext context.Context
	_, noPlace := matio.Read[int32](t.Context(), nil, strings.NewReader("1"))
	_, noReader := matio.Read[int32](t.Context(), dev, nil)
	_, unbounded := matio.Read[int32](noContext, dev, strings.NewReader("1"))
	noWriter := matio.Write(t.Context(), nil, tilemat.Zeros[int32](dev, 1, 1))
	noMatrix := matio.Write[int32](t.Context(), new(bytes.Buffer), nil)
	for i, err := range []error{noPlace, noReader, unbounded, noWriter, noMatrix} {
		if !errors.Is(err, tilemat.ErrArgument) {
			t.Errorf("case %d: got %v", i, err)
		}
	}
}

func TestFailedSaveKeepsTheOldFile(t *testing.T) {
	if runtime.GOOS == "js" {
		t.Skip("a browser has no files")
	}
	dev, path := devicetest.Device(t, "cpu"), filepath.Join(t.TempDir(), "m.csv")
	a := tilemat.FromRows(dev, [][]float64{{0.1, 2}})
	if err := matio.Save(t.Context(), path, a); err != nil {
		t.Fatal(err)
	}
	if err := matio.Save(t.Context(), path, a.MatMul(a)); !errors.Is(err, tilemat.ErrShape) {
		t.Errorf("a failed matrix: got %v", err)
	}
	if err := matio.Save(t.Context(), path, a, matio.Labels([]string{"one"}, nil)); !errors.Is(err, matio.ErrOption) {
		t.Errorf("too few names: got %v", err)
	}
	if err := matio.Save(t.Context(), path, a.Batched(1)); !errors.Is(err, matio.ErrOption) {
		t.Errorf("a batch: got %v", err)
	}
	b, _ := matio.Load[float64](t.Context(), dev, path)
	devicetest.Expect(t, b, 0, 0.1, 2)
}
