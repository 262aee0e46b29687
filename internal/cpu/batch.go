package cpu

import "github.com/tilemat/tilemat/internal/driver"

// toMember replaces each operand by its member b. It is Operand.Member without
// the copies, which would show in a batch of tiny matrices.
func toMember(b int, operands ...*driver.Operand) {
	for _, o := range operands {
		o.Offset += b * o.BatchStride
		o.Batch, o.BatchStride = 0, 0
	}
}
