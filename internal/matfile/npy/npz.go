package npy

import (
	"archive/zip"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/text"
)

// ReadArchive reads the array that o names from an .npz file, or its only one.
// A workbook, which is a zip file too, goes to o's reader for one.
func ReadArchive(r *io.SectionReader, o *table.Options) (*table.Table, error) {
	files, err := listFiles(r)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(files, func(f *zip.File) bool { return f.Name == "xl/workbook.xml" }) {
		if o.Workbook == nil {
			return nil, table.Errorf(table.ErrFormat, "the file is an .xlsx workbook, which only the command line reads: save the sheet as CSV, or use tilemat convert")
		}
		return o.Workbook(r, o)
	}
	file, err := chooseMember(files, o)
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
	if file.UncompressedSize64 <= uint64(r.Size()) {
		memberSize = int64(file.UncompressedSize64)
	}
	t, err := Read(member, memberSize, o)
	if err != nil {
		return nil, fmt.Errorf("member %s: %w", memberName(file), damaged(err))
	}
	return t, nil
}

// MemberNames returns the names of the arrays in an .npz file.
func MemberNames(r *io.SectionReader) (names []string, err error) {
	files, err := listFiles(r)
	for _, f := range files {
		if name, ok := strings.CutSuffix(f.Name, ".npy"); ok {
			names = append(names, name)
		}
	}
	return names, err
}

func listFiles(r *io.SectionReader) ([]*zip.File, error) {
	archive, err := zip.NewReader(r, r.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no name is used as a path
		return nil, damaged(err)
	}
	return archive.File, nil
}

// damaged marks the errors of package zip as faults of the file.
func damaged(err error) error {
	var corrupt flate.CorruptInputError
	for _, known := range []error{zip.ErrFormat, zip.ErrChecksum, zip.ErrAlgorithm, io.EOF, io.ErrUnexpectedEOF} {
		if errors.Is(err, known) || errors.As(err, &corrupt) {
			return table.Errorf(table.ErrFormat, "the zip archive is damaged or cut short (%v)", err)
		}
	}
	return err
}

func memberName(f *zip.File) string { return text.Quote([]byte(strings.TrimSuffix(f.Name, ".npy"))) }

func chooseMember(files []*zip.File, o *table.Options) (*zip.File, error) {
	var arrays []*zip.File
	var chosen *zip.File
	for _, f := range files {
		if f.Name == "xl/workbook.bin" || f.Name == "content.xml" {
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
	return text.List(len(arrays), func(i int) string { return memberName(arrays[i]) })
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
