package npy

import (
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"github.com/tilemat/tilemat/internal/matfile/table"
)

// Write writes a as a version 1 .npy file, little-endian and in C order.
func Write(w io.Writer, a table.Array) error {
	const alignment = 64 // of the data, so that it can be mapped
	dict := fmt.Sprintf("{'descr': '<%s', 'fortran_order': False, 'shape': %s, }", codes[a.Type], formatShape(a))
	head := []byte(Magic + "\x01\x00")
	dict += strings.Repeat(" ", alignment-1-(len(head)+2+len(dict))%alignment) + "\n"
	head = append(binary.LittleEndian.AppendUint16(head, uint16(len(dict))), dict...)
	if _, err := w.Write(head); err != nil {
		return err
	}
	_, err := w.Write(a.Data)
	return err
}
