//go:build js && wasm

package main

import (
	"io"
	"strconv"
	"strings"
	"syscall/js"
	"unsafe"

	"github.com/tilemat/tilemat/internal/matfile/table"
)

func optionalInt(v js.Value) int {
	if v.IsUndefined() {
		return 0
	}
	return v.Int()
}

func optionalString(v js.Value) string {
	if v.IsUndefined() {
		return ""
	}
	return v.String()
}

func optionalStrings(v js.Value) []string {
	if v.IsUndefined() {
		return nil
	}
	list := make([]string, v.Length())
	for i := range list {
		list[i] = v.Index(i).String()
	}
	return list
}

// stringsToJS returns an array, or undefined for nil.
func stringsToJS(list []string) js.Value {
	if list == nil {
		return js.Undefined()
	}
	array := js.Global().Get("Array").New()
	for i, s := range list {
		array.SetIndex(i, s)
	}
	return array
}

// columnList spells an array of names and numbers as a list, in which quotes mark the names.
func columnList(v js.Value) string {
	if v.Type() != js.TypeObject {
		return optionalString(v)
	}
	items := make([]string, v.Length())
	for i := range items {
		if item := v.Index(i); item.Type() == js.TypeNumber {
			items[i] = strconv.Itoa(item.Int())
		} else {
			items[i] = `"` + strings.ReplaceAll(item.String(), `"`, `""`) + `"`
		}
	}
	return strings.Join(items, ",")
}

func columnsToJS(columns []table.Column) (roles string, names, cells js.Value) {
	words := make([]string, len(columns))
	names, cells = js.Global().Get("Array").New(), js.Global().Get("Array").New()
	for j, c := range columns {
		if words[j] = string(c.Role); c.Name != "" {
			names.SetIndex(j, c.Name)
		}
		if c.Cells != nil {
			cells.SetIndex(j, stringsToJS(c.Cells))
		}
	}
	return strings.Join(words, " "), names, cells
}

func bytesToJS(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

func indexBytes(indices []int32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(indices))), 4*len(indices))
}

func indicesToJS(indices []int32) js.Value { return bytesToJS(indexBytes(indices)) }

func indicesFromJS(array js.Value) []int32 {
	indices := make([]int32, array.Length()/4)
	js.CopyBytesToGo(indexBytes(indices), array)
	return indices
}

// readerOf reads a Uint8Array in place, so that a file is never whole in Go's heap.
func readerOf(array js.Value) io.Reader {
	return io.NewSectionReader(arrayReader{array}, 0, int64(array.Length()))
}

type arrayReader struct{ array js.Value }

// ReadAt relies on the section reader to stay within the array.
func (r arrayReader) ReadAt(p []byte, offset int64) (int, error) {
	return js.CopyBytesToGo(p, r.array.Call("subarray", offset)), nil
}

// chunkWriter appends what is written to an array of Uint8Arrays.
type chunkWriter struct{ chunks js.Value }

func (w chunkWriter) Write(p []byte) (int, error) {
	w.chunks.Call("push", bytesToJS(p))
	return len(p), nil
}
