package main

import (
	"regexp"
	"testing"
)

func TestBenchTimesProductsAndBandwidth(t *testing.T) {
	table := succeed(t, "bench", "--device", "cpu", "--size", "33").stdout
	for _, row := range []string{`product, 33² +float32 .* GFLOP/s`, `product, 33² +float16 `, `softmax, 33² +float32 .* GB/s`} {
		if !regexp.MustCompile(row).MatchString(table) {
			t.Errorf("no row %q in\n%s", row, table)
		}
	}
}

func TestBenchRefusesBadSizes(t *testing.T) {
	for _, size := range []string{"0", "-1", "1000000"} {
		if got := execute(t, "bench", "--size", size); got.status != exitUsage {
			t.Errorf("--size %s: status %d: %s", size, got.status, got.stderr)
		}
	}
}
