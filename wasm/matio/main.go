//go:build js && wasm

// Command matio is the wasm module that reads and writes files for web/src/io.ts.
// It is apart from the library's module, whose download it would enlarge, and
// shares no memory with it.
//
// An instance serves one request, so that its memory, which wasm can never give
// back, goes with it. It finds the request in the global tilematIO:
//
//	{ operation: "read", bytes, name, sparse, options, respond }
//	{ operation: "memberNames", bytes, respond }
//	{ operation: "write", bytes, type, count, rows, cols, i, j, format, options, respond }
//
// and calls respond once, with one of
//
//	{ bytes, type, count, rows, cols, i, j, header, rowNames, rowNamesHeader, notes, roles, names, cells }
//	{ names }
//	{ chunks }
//	{ code, message }
//
// Bytes and chunks are Uint8Arrays. Elements are in row-major order, and float16
// ones travel as float32. Count is undefined unless the matrix is a batch. The
// caller has checked the type of each option. Only a sparse matrix has i and j, the bytes
// of its int32 indices, and its elements are then those of its entries. Delimited text
// has roles, a word for each of the file's columns with spaces between them, and
// the sparse arrays names and cells, which spare a very wide file an object for each.
package main

import (
	"context"
	"errors"
	"fmt"
	"syscall/js"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

type object = map[string]any

func main() {
	request := js.Global().Get("tilematIO")
	serve := map[string]func(js.Value) (object, error){"read": read, "memberNames": memberNames, "write": write}[request.Get("operation").String()]
	response, err := serve(request)
	if err != nil {
		response = object{"code": errorCode(err), "message": err.Error()}
	}
	request.Call("respond", response)
	select {} // a timer of the runtime that fired after an exit would throw
}

// errorCode returns an ErrorCode of web/src/errors.ts.
func errorCode(err error) string {
	for cause, code := range map[error]string{
		table.ErrAmbiguous: "ambiguous", table.ErrValue: "value", table.ErrOption: "argument",
		driver.ErrTooLarge: "tooLarge", driver.ErrOutOfMemory: "outOfMemory",
	} {
		if errors.Is(err, cause) {
			return code
		}
	}
	return "format"
}

func read(request js.Value) (object, error) {
	o, err := readOptions(request.Get("options"))
	if err != nil {
		return nil, err
	}
	sparse := request.Get("sparse").Bool()
	o.Sparse = func(_, _, _ int64) bool { return sparse }
	expected, _ := matfile.FormatOf(request.Get("name").String()) // any name may hold text
	t, err := matfile.Read(context.Background(), readerOf(request.Get("bytes")), expected, o)
	if err != nil {
		return nil, err
	}
	response := object{
		"type": t.Type.String(), "rows": t.Rows, "cols": t.Cols,
		"header": stringsToJS(t.Header), "rowNames": stringsToJS(t.RowNames), "notes": stringsToJS(t.Notes),
	}
	if t.Corner != "" {
		response["rowNamesHeader"] = t.Corner
	}
	if t.Columns != nil {
		response["roles"], response["names"], response["cells"] = columnsToJS(t.Columns)
	}
	elements, travelsAs := t.Array, t.Type.Compute()
	if sparse {
		if t, err = t.Sparse(); err != nil {
			return nil, err
		}
		if elements = t.EntryValues(); travelsAs == driver.Int32 {
			travelsAs = driver.Float64
		}
		response["type"], response["i"], response["j"] = travelsAs.String(), indicesToJS(t.Entries.Row), indicesToJS(t.Entries.Col)
	}
	if elements, err = elements.As(travelsAs); err != nil {
		return nil, err
	}
	response["bytes"] = bytesToJS(elements.Data)
	if t.IsBatch {
		response["count"] = t.Count
	}
	return response, nil
}

func memberNames(request js.Value) (object, error) {
	names, err := matfile.MemberNames(context.Background(), readerOf(request.Get("bytes")), &table.Options{Spell: spell})
	return object{"names": stringsToJS(names)}, err
}

func readOptions(from js.Value) (*table.Options, error) {
	o := &table.Options{
		MaxBytes:    int64(optionalInt(from.Get("maxBytes"))),
		Member:      optionalString(from.Get("member")),
		Delimiter:   optionalString(from.Get("delimiter")),
		Decimal:     optionalString(from.Get("decimal")),
		Comment:     optionalString(from.Get("comment")),
		Skip:        optionalInt(from.Get("skip")),
		SkipFooter:  optionalInt(from.Get("skipFooter")),
		KeepText:    from.Get("keepText").Truthy(),
		ListColumns: true,
		Missing:     optionalStrings(from.Get("missing")),
		KeepEmpty:   from.Get("keepEmpty").Truthy(),
		Spell:       spell,
	}
	o.Columns = columnList(from.Get("columns"))
	if v := from.Get("oneHot"); v.Type() == js.TypeBoolean {
		o.OneHotAll = v.Bool()
	} else {
		o.OneHot = columnList(v)
	}
	if v := from.Get("header"); !v.IsUndefined() {
		o.Header = new(v.Int())
	}
	if v := from.Get("rowNames"); !v.IsUndefined() {
		o.RowNames = new(v.Bool())
	}
	if v := from.Get("type"); !v.IsUndefined() {
		t, err := table.ParseType(v.String())
		o.Type, o.Round = &t, true // as tm.matrix rounds to its type
		return o, err
	}
	return o, nil
}

func spell(name string, value any) string {
	switch name {
	case "round":
		name, value = "type", fmt.Sprint(value)
	case "missing":
		return fmt.Sprintf("{ missing: [%#v] }", value)
	}
	return fmt.Sprintf("{ %s: %#v }", name, value)
}

func write(request js.Value) (object, error) {
	dtype, err := table.ParseType(request.Get("type").String())
	if err != nil {
		return nil, err
	}
	count, options := request.Get("count"), request.Get("options")
	t := &table.Table{Header: optionalStrings(options.Get("header")), RowNames: optionalStrings(options.Get("rowNames"))}
	t.Corner = optionalString(options.Get("rowNamesHeader"))
	t.Array = table.Array{Type: dtype, Rows: request.Get("rows").Int(), Cols: request.Get("cols").Int(), IsBatch: !count.IsUndefined(), Count: optionalInt(count)}
	if i := request.Get("i"); i.IsUndefined() {
		t.Array, err = filled(t.Array, request.Get("bytes"))
	} else {
		t.Entries = &table.Entries{Row: indicesFromJS(i), Col: indicesFromJS(request.Get("j"))}
		var values table.Array
		values, err = filled(t.EntryValues(), request.Get("bytes"))
		t.Entries.Values = values.Data
	}
	if err != nil {
		return nil, err
	}

	file := chunkWriter{js.Global().Get("Array").New()}
	err = matfile.Write(context.Background(), file, t, matfile.Format(request.Get("format").String()), optionalString(options.Get("member")))
	return object{"chunks": file.chunks}, err
}

// filled returns an array of the given type and shape that holds the elements.
func filled(shape table.Array, elements js.Value) (table.Array, error) {
	a, err := shape.Zeros(shape.Type.Compute())
	if err != nil {
		return a, err
	}
	js.CopyBytesToGo(a.Data, elements)
	return a.As(shape.Type)
}
