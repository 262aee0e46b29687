package npy

import (
	"archive/zip"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// ReadArchive reads the array that o names from an .npz file, or its only one.
func ReadArchive(r io.ReaderAt, size int64, o *table.Options) (*table.Table, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no name is used as a path
		return nil, damaged(err)
	}
	file, err := chooseMember(archive.File, o)
	if err != nil {
		return nil, err
	}
	member, err := file.Open()
	if err != nil {
		return nil, damaged(err)
	}
	defer func() { _ = member.Close() }()
	// The directory's word on a member's size is trusted only up to the file's own.
	memberSize := int64(-1)
	if file.UncompressedSize64 <= uint64(size) {
		memberSize = int64(file.UncompressedSize64)
	}
	t, err := Read(member, memberSize, o)
	if err != nil {
		return nil, fmt.Errorf("member %s: %w", memberName(file), damaged(err))
	}
	return t, nil
}

// damaged marks the errors of package zip as faults of the file.
func damaged(err error) error {
	var corrupt flate.CorruptInputError
	for _, known := range []error{zip.ErrFormat, zip.ErrChecksum, zip.ErrAlgorithm, io.EOF, io.ErrUnexpectedEOF} {
		if errors.Is(err, known) || errors.As(err, &corrupt) {
			return table.Errorf(table.ErrFormat, "the .npz archive is damaged or cut short (%v)", err)
		}
	}
	return err
}

func memberName(f *zip.File) string { return text.Quote([]byte(strings.TrimSuffix(f.Name, ".npy"))) }

func chooseMember(files []*zip.File, o *table.Options) (*zip.File, error) {
	var arrays []*zip.File
	var chosen *zip.File
	for _, f := range files {
		if f.Name == "xl/workbook.xml" || f.Name == "content.xml" {
			return nil, table.Errorf(table.ErrFormat, "the file is a spreadsheet workbook: save the sheet as CSV")
		}
		if name, ok := strings.CutSuffix(f.Name, ".npy"); ok {
			arrays = append(arrays, f)
			if o.Member != "" && (o.Member == name || o.Member == f.Name) {
				chosen = f // of two with one name, the later replaces the earlier
			}
		}
	}
	switch {
	case chosen != nil:
		return chosen, nil
	case len(arrays) == 0:
		return nil, table.Errorf(table.ErrFormat, "the zip archive holds no .npy file: unpack it")
	case o.Member != "":
		return nil, table.Errorf(table.ErrOption, "the archive has no member %q: it holds %s", o.Member, listMembers(arrays))
	case len(arrays) > 1:
		return nil, table.Errorf(table.ErrAmbiguous, "the archive has the members %s: choose one with %s",
			listMembers(arrays), o.Hint("member", table.Placeholder("NAME")))
	}
	return arrays[0], nil
}

func listMembers(arrays []*zip.File) string {
	const most = 20
	var names []string
	for _, f := range arrays[:min(len(arrays), most)] {
		names = append(names, memberName(f))
	}
	if len(arrays) > most {
		names = append(names, fmt.Sprintf("and %d more", len(arrays)-most))
	}
	return strings.Join(names, ", ")
}

// Member is an array in an archive.
type Member struct {
	Name  string
	Array table.Array
}

// WriteArchive writes an uncompressed .npz file, as numpy.savez does.
func WriteArchive(w io.Writer, members ...Member) error {
	archive := zip.NewWriter(w)
	for _, m := range members {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: m.Name + ".npy", Method: zip.Store})
		if err != nil {
			return err
		}
		if err := Write(file, m.Array); err != nil {
			return err
		}
	}
	return archive.Close()
}
