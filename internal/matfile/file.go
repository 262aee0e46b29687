package matfile

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tilemat/tilemat/internal/matfile/table"
)

// Load reads the file at path. Its errors start with the path.
func Load(ctx context.Context, path string, o *table.Options) (*table.Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, withPath(path, err)
	}
	defer func() { _ = file.Close() }()
	expected, _ := FormatOf(path) // any extension may hold text
	t, err := Read(ctx, file, expected, o)
	return t, withPath(path, err)
}

// Replace makes the file at path hold what write writes. If anything fails or ctx ends,
// the old file stays whole. A symbolic link is followed, and permissions are kept.
// Its errors start with the path.
func Replace(ctx context.Context, path string, write func(io.Writer) error) error {
	return withPath(path, replace(ctx, path, write))
}

func replace(ctx context.Context, path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if old != nil {
		// A rename would also replace a file that may not be written.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		if !old.Mode().IsRegular() { // a pipe or a device has no content to keep
			return errors.Join(write(file), file.Close())
		}
		if err := file.Close(); err != nil {
			return err
		}
	}

	path = followLinks(path)
	dir, _ := filepath.Split(path)
	temporary := dir + ".tilemat-" + rand.Text()[:12] + ".tmp"
	// A process that is told to end may not outlive a write that waits for the disk.
	defer context.AfterFunc(ctx, func() { _ = os.Remove(temporary) })()
	if err := create(temporary, old, write); err != nil {
		_ = os.Remove(temporary)
		return err
	}
	if err := os.Rename(temporary, path); err != nil {
		_ = os.Remove(temporary)
		return cmp.Or(ctx.Err(), err)
	}
	return nil
}

// create writes a new file through to the disk, with the permissions of old
// unless that is nil.
func create(path string, old fs.FileInfo, write func(io.Writer) error) error {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if old != nil {
		_ = file.Chmod(mode) // undoes the umask, where the file system has modes
	}
	if err = write(file); err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// followLinks returns the file that path leads to, which need not exist yet.
func followLinks(path string) string {
	const most = 255
	for range most {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.Split(path)
			target = dir + target // not Join, which would resolve ".." across a link
		}
		path = target
	}
	return path
}

// withPath names the user's file once, in place of any temporary one.
func withPath(path string, err error) error {
	if err == nil {
		return nil
	}
	var pathError *fs.PathError
	if errors.As(err, &pathError) {
		err = pathError.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
