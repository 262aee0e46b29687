//go:build js && wasm

package main

import "github.com/tilemat/tilemat/internal/driver"

// The element-wise operations are bound straight from their table.
func init() {
	for op := range driver.OpcodeCount {
		if !op.Definition().Public {
			continue
		}
		define(javaScriptName(op.String()), func(c *call) (any, error) {
			if op.Args() == 1 {
				return c.matrix(0).Unary(op), nil
			}
			return c.matrix(0).Binary(op, c.operand(1)), nil
		})
	}
}
