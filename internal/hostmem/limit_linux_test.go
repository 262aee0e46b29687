package hostmem

import "testing"

func TestAContainerLowersTheLimit(t *testing.T) {
	const gib = 1 << 30
	for _, c := range []struct{ total, container, least, most int64 }{
		{64 * gib, gib, gib * 7 / 8, gib - 32<<20},
		{0, gib, gib * 7 / 8, gib - 32<<20},
		{64 * gib, 16 << 20, 8 << 20, 12 << 20},
		{8 * gib, 64 * gib, 8 * gib, 8 * gib},
	} {
		if got := withinContainer(c.total, c.container); got < c.least || got > c.most {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
