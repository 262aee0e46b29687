package main

import (
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/backend"
)

func TestDevicesNamesEveryBackEnd(t *testing.T) {
	t.Setenv("TILEMAT_DEVICE", "")
	listing := succeed(t, "devices").stdout
	for _, piece := range append(backend.Names(), "is the default") {
		if !strings.Contains(listing, piece) {
			t.Errorf("no %q in\n%s", piece, listing)
		}
	}
}
