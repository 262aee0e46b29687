package matfile

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tilemat/tilemat/internal/matfile/table"
)

// Format is a file format, named by its extension without the first dot.
// Any may be followed by ".gz".
type Format string

// The formats.
const (
	NPY Format = "npy"
	NPZ Format = "npz"
	MTX Format = "mtx"
	CSV Format = "csv"
	TSV Format = "tsv"
	TXT Format = "txt" // delimited by spaces
)

var formats = []Format{NPY, NPZ, MTX, CSV, TSV, TXT}

const formatList = "npy, npz, mtx, csv, tsv or txt, each with or without .gz"

// ParseFormat returns the format of a name such as "csv" or ".mtx.gz".
func ParseFormat(name string) (Format, error) {
	f := Format(strings.ToLower(strings.TrimPrefix(name, ".")))
	if plain, _ := f.Uncompressed(); !slices.Contains(formats, plain) {
		return "", table.Errorf(table.ErrOption, "unknown format %q: use %s", name, formatList)
	}
	return f, nil
}

// FormatOf returns the format that a file's extension names.
func FormatOf(path string) (Format, error) {
	extension := filepath.Ext(path)
	if strings.EqualFold(extension, ".gz") {
		extension = filepath.Ext(strings.TrimSuffix(path, extension)) + extension
	}
	f, err := ParseFormat(extension)
	if err != nil {
		return "", table.Errorf(table.ErrOption, "%s: the extension must name a format: %s", path, formatList)
	}
	return f, nil
}

// CheckBatch returns an error unless a file of format f can hold a batch.
func (f Format) CheckBatch() error {
	if plain, _ := f.Uncompressed(); plain != NPY && plain != NPZ {
		return table.Errorf(table.ErrOption,
			"the %s format cannot hold a batch: write it as npy or npz, or stack its members into one matrix first", plain)
	}
	return nil
}

// Uncompressed returns f without its ".gz", and whether it had one.
func (f Format) Uncompressed() (plain Format, compressed bool) {
	name, compressed := strings.CutSuffix(string(f), ".gz")
	return Format(name), compressed
}
