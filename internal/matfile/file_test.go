//go:build unix

package matfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestReplace(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "m.csv"), filepath.Join(dir, "link.csv")
	if err := errors.Join(os.WriteFile(path, []byte("old"), 0o600), os.Symlink("m.csv", link)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		failure error
		want    string
	}{{errors.New("disk full"), "old"}, {nil, "new"}} {
		err := Replace(t.Context(), link, func(w io.Writer) error {
			_, err := io.WriteString(w, "new")
			return errors.Join(err, c.failure)
		})
		content, _ := os.ReadFile(path)
		if !errors.Is(err, c.failure) || string(content) != c.want {
			t.Errorf("got %q, %v; want %q, %v", content, err, c.want, c.failure)
		}
		if entries, _ := os.ReadDir(dir); len(entries) != 2 {
			t.Errorf("the folder holds %v", entries)
		}
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("the mode changed: %v, %v", info, err)
		}
	}
}
