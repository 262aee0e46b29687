package gemm

import (
	"slices"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders/kernel"
)

func plain(rows, cols, depth, partRows, partCols, stages int) Tile {
	return Tile{rows, cols, depth, partRows, partCols, stages, false}
}

func tensor(rows, cols, depth, partRows, partCols, stages int) Tile {
	return Tile{rows, cols, depth, partRows, partCols, stages, true}
}

func everyClass(t Tile) [classes]Tile { return [classes]Tile{t, t, t, t} }

const tinyOrder = 16

var (
	narrowTypes = []driver.DType{driver.Float32, driver.Int32, driver.Float16}
	doubleTypes = []driver.DType{driver.Float64, driver.Complex64}

	// emulatedTile has few multiply-adds in its text, since each is a long
	// routine where float64 is emulated.
	emulatedTile = plain(16, 16, 16, 2, 2, 1)

	// warpgroupTile is the tile of tensor/warpgroups.cl. Its 193 KB of slices are within Hopper's
	// workgroup memory, and NVIDIA's OpenCL grants them, though it reports only 48 KB.
	// With less, a tile is too small for the second-level cache to feed it.
	warpgroupTile = tensor(128, 256, 64, 16, 256, 4)
	largeHalfTile = tensor(128, 128, 32, 64, 64, 3)

	// tinyTiles are for large batches of matrices that would leave most of any
	// class's tile empty. The first that fits the type is taken.
	tinyTiles = []Tile{plain(tinyOrder, tinyOrder, 8, 2, 4, 2), plain(tinyOrder, tinyOrder, 8, 4, 4, 2)}
)

// tileTable runs from the particular to the general. Each row gives the tiles for
// Large, Medium, Small and Skinny, and one that is zero or does not fit a device
// leaves the choice to later rows. The last rows fit any WebGPU device: 128
// invocations and 16 KB of workgroup memory.
var tileTable = []tileRow{
	{software: true, types: narrowTypes, tiles: everyClass(plain(32, 32, 16, 4, 4, 1))},
	{software: true, tiles: everyClass(emulatedTile)},

	{vendor: "nvidia", types: []driver.DType{driver.Float16}, tiles: [classes]Tile{Large: warpgroupTile}},
	{vendor: "nvidia", types: []driver.DType{driver.Float16}, tiles: [classes]Tile{
		largeHalfTile, tensor(64, 128, 32, 32, 64, 3), tensor(32, 32, 64, 16, 16, 4), tensor(16, 128, 32, 16, 32, 4)}},
	{vendor: "nvidia", types: []driver.DType{driver.Float64}, tiles: [classes]Tile{
		tensor(128, 64, 8, 64, 32, 3), tensor(64, 64, 16, 32, 32, 2), tensor(32, 32, 16, 16, 16, 4), tensor(16, 128, 8, 16, 32, 4)}},
	{architecture: kernel.IsHopper, backend: "opencl", types: narrowTypes, tiles: [classes]Tile{Large: plain(64, 128, 16, 8, 8, 2)}},
	{architecture: kernel.IsHopper, types: narrowTypes, tiles: [classes]Tile{Large: plain(128, 128, 8, 16, 8, 2)}},
	{vendor: "nvidia", types: narrowTypes, tiles: [classes]Tile{
		plain(64, 128, 8, 8, 8, 2), plain(64, 64, 16, 4, 8, 2), plain(32, 32, 16, 4, 4, 2), plain(16, 128, 16, 4, 4, 2)}},

	{types: narrowTypes, tiles: [classes]Tile{
		plain(64, 64, 8, 4, 8, 2), plain(64, 64, 8, 4, 4, 2), plain(32, 32, 16, 4, 4, 2), plain(16, 128, 8, 4, 4, 2)}},
	{types: narrowTypes, tiles: everyClass(plain(32, 32, 16, 4, 4, 2))},
	{types: doubleTypes, tiles: [classes]Tile{
		plain(64, 64, 8, 4, 8, 2), plain(32, 64, 8, 4, 4, 2), plain(32, 32, 8, 2, 4, 2), plain(16, 64, 8, 2, 4, 2)}},
	{tiles: [classes]Tile{
		plain(32, 64, 4, 4, 4, 2), plain(32, 32, 4, 2, 4, 2), plain(16, 16, 8, 2, 2, 2), plain(16, 32, 8, 2, 2, 2)}},
}

// candidateTiles are what the tuner tries against the built-in tiles, the likeliest first.
var candidateTiles = [classes][]Tile{
	Large: {
		largeHalfTile, tensor(128, 128, 32, 64, 32, 3), tensor(128, 128, 16, 64, 64, 5), tensor(128, 128, 32, 64, 64, 2),
		tensor(128, 128, 8, 64, 32, 3), tensor(64, 128, 8, 32, 64, 3),
		plain(128, 128, 8, 8, 8, 2), plain(64, 128, 8, 8, 8, 2), plain(64, 64, 16, 4, 4, 2), plain(128, 128, 8, 16, 8, 2),
		plain(64, 64, 8, 8, 8, 2), plain(64, 128, 16, 8, 8, 2), plain(64, 64, 16, 4, 8, 2), plain(64, 64, 16, 4, 4, 1),
		plain(32, 32, 16, 4, 4, 1), plain(32, 64, 8, 4, 8, 1),
	},
	Medium: {
		tensor(64, 64, 64, 32, 32, 2), tensor(64, 128, 32, 32, 64, 3), tensor(64, 64, 16, 32, 32, 2), tensor(64, 64, 8, 32, 32, 4),
		plain(64, 64, 16, 4, 8, 2), plain(64, 64, 16, 4, 4, 2), plain(64, 64, 8, 8, 8, 2), plain(32, 64, 16, 4, 4, 2),
		plain(32, 32, 16, 4, 4, 1), plain(32, 64, 8, 4, 8, 1),
	},
}

// Candidates returns the tiles worth timing for a slot, the built-in one first.
func Candidates(info *driver.Info, slot Slot) []Tile {
	builtIn := DefaultTile(info, slot)
	tiles := []Tile{builtIn}
	for _, t := range candidateTiles[slot.Class] {
		// An unrolled kernel takes a software GPU seconds to compile.
		affordable := t.Stages == 1 || info.Kind != driver.SoftwareGPU
		if t.Tensor == builtIn.Tensor && affordable && !info.Emulates(slot.Type) && t.Fits(info, slot.Type) && !slices.Contains(tiles, t) {
			tiles = append(tiles, t)
		}
	}
	return tiles
}

// KnownTiles returns every tile in the tables that fits a device, whichever
// device it is meant for, so that tests can run them all.
func KnownTiles(info *driver.Info, typ driver.DType) []Tile {
	all := append(slices.Concat(candidateTiles[:]...), tinyTiles...)
	for i := range tileTable {
		if types := tileTable[i].types; types == nil || slices.Contains(types, typ) {
			all = append(all, tileTable[i].tiles[:]...)
		}
	}
	var tiles []Tile
	for _, t := range all {
		if t.Fits(info, typ) && !slices.Contains(tiles, t) {
			tiles = append(tiles, t)
		}
	}
	return tiles
}
