package tilemat_test

import (
	"testing"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
)

func TestBatchViews(t *testing.T) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		b := counting(dev, 6, 2).Batched(3)
		exactly(t, b.Member(1), 4, 5, 6, 7)
		exactly(t, b.Members(1, 3).T(), 4, 6, 5, 7, 8, 10, 9, 11)
		exactly(t, b.Members(1, 3).T().Stacked(), 4, 6, 5, 7, 8, 10, 9, 11)
		exactly(t, b.Members(3, 3).Copy())
		exactly(t, b.Link().Neg().Sum(tilemat.All), -6, -22, -38)
		exactly(t, b.Row(0).MatMul(b.Member(0)), 2, 3, 10, 19, 18, 35)
	})
}
