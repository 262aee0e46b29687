package gemm

import (
	"strings"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

// This file computes the tables of the Ozaki kernels, which say what the rows mean.

var (
	powersTable   = kernel.NewGenerator(func([]byte) string { return tableRows(len(moduli), powersRow) })
	inversesTable = kernel.NewGenerator(func([]byte) string { return tableRows(len(moduli), inversesRow) })
	weightsTable  = kernel.NewGenerator(func([]byte) string { return tableRows(len(moduli)+1, weightsRow) })
)

func tableRows(count int, row func(i int) [4]int64) string {
	lines := make([]string, count)
	for i := range lines {
		r := row(i)
		lines[i] = driver.Sprintf("  vec4u(%du, %du, %du, %du),", r[0], r[1], r[2], r[3])
	}
	return strings.Join(lines, "\n")
}

func powersRow(i int) [4]int64 {
	m := moduli[i]
	power := 1 << 16 % m
	return [4]int64{m, power, power * power % m, power * power * power % m}
}

func inversesRow(i int) [4]int64 {
	m, others := moduli[i], int64(1)
	for j, other := range moduli {
		if j != i {
			others = others * other % m
		}
	}
	inverse := int64(1)
	for inverse*others%m != 1 {
		inverse++
	}
	return [4]int64{m, inverse, (1<<30/m + 1) * m, 1 << 16 % m}
}

// weightsRow multiplies 1 by every modulus but the ith or, for the last row, −1 by all of them.
func weightsRow(i int) [4]int64 {
	weight := [4]int64{1}
	if i == len(moduli) {
		weight = [4]int64{1<<32 - 1, 1<<32 - 1, 1<<32 - 1, 1<<32 - 1}
	}
	for j, m := range moduli {
		if j == i {
			continue
		}
		var carry int64
		for n := range weight {
			carry += weight[n] * m
			weight[n], carry = carry%(1<<32), carry>>32
		}
	}
	return weight
}
