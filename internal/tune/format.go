package tune

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/gemm"
)

// A stored tuning is lines of text:
//
//	tilemat tuning 1
//	device BACKEND | VENDOR | ARCHITECTURE | NAME | DRIVER
//	TYPE CLASS KERNEL ROWS COLS DEPTH PART-ROWS PART-COLS STAGES
//	...
//	end
//
// Every later release must read version 1.
const (
	header = "tilemat tuning 1"
	footer = "end"
)

var (
	classNames = []string{gemm.Large: "large", gemm.Medium: "medium", gemm.Small: "small", gemm.Skinny: "skinny"}

	errDamaged     = errors.New("the tuning is damaged, or from a later release")
	errOtherDevice = errors.New("the tuning is for another device or driver")
)

// Key identifies a device and its driver, on one line.
func Key(info *driver.Info) string {
	key := strings.Join([]string{info.Backend, info.Vendor, info.Architecture, info.Name, info.Driver}, " | ")
	return strings.Join(strings.Fields(key), " ")
}

// Describe returns a tile as it is stored.
func Describe(t gemm.Tile) string {
	kernel := "plain"
	if t.Tensor {
		kernel = "tensor"
	}
	return driver.Sprintf("%s %d %d %d %d %d %d", kernel, t.Rows, t.Cols, t.Depth, t.PartRows, t.PartCols, t.Stages)
}

// Format returns the stored form of a device's tuning.
func Format(info *driver.Info, tuning *gemm.Tuning) string {
	text := header + "\ndevice " + Key(info) + "\n"
	for _, typ := range driver.DTypes {
		for class, name := range classNames {
			if tile := tuning[typ][class]; tile != (gemm.Tile{}) {
				text += typ.String() + " " + name + " " + Describe(tile) + "\n"
			}
		}
	}
	return text + footer + "\n"
}

// Parse reads what Format wrote for the same device and driver.
func Parse(info *driver.Info, text string) (*gemm.Tuning, error) {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	if len(lines) < 3 || lines[0] != header || lines[len(lines)-1] != footer {
		return nil, errDamaged
	}
	if lines[1] != "device "+Key(info) {
		return nil, errOtherDevice
	}
	tuning := new(gemm.Tuning)
	for _, line := range lines[2 : len(lines)-1] {
		slot, tile, ok := parseLine(strings.Fields(line))
		if !ok {
			return nil, errDamaged
		}
		tuning[slot.Type][slot.Class] = tile
	}
	return tuning, nil
}

func parseLine(fields []string) (slot gemm.Slot, tile gemm.Tile, ok bool) {
	numbers := []*int{&tile.Rows, &tile.Cols, &tile.Depth, &tile.PartRows, &tile.PartCols, &tile.Stages}
	if len(fields) != 3+len(numbers) {
		return slot, tile, false
	}
	for i, number := range numbers {
		var err error
		if *number, err = strconv.Atoi(fields[3+i]); err != nil {
			return slot, tile, false
		}
	}
	class := slices.Index(classNames, fields[1])
	tile.Tensor = fields[2] == "tensor"
	for _, typ := range driver.DTypes {
		if typ.String() == fields[0] {
			return gemm.Slot{Type: typ, Class: gemm.Class(class)}, tile, class >= 0 && (tile.Tensor || fields[2] == "plain")
		}
	}
	return slot, tile, false
}
