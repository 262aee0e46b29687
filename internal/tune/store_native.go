//go:build !js

package tune

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// maxStored is far above any tuning's size, and bounds what a stray file costs.
const maxStored = 1 << 16

func storedPath(name string) (string, error) {
	dir := os.Getenv("TILEMAT_TUNING_DIR")
	if dir == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(config, "tilemat")
	}
	return filepath.Join(dir, name+".txt"), nil
}

func load(name string) string {
	path, err := storedPath(name)
	if err != nil {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	text, err := io.ReadAll(io.LimitReader(file, maxStored))
	if errors.Join(err, file.Close()) != nil {
		return ""
	}
	return string(text)
}

// save renames a finished file into place, so that no reader sees half of one.
func save(name, text string) (string, error) {
	path, err := storedPath(name)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(filepath.Dir(path), name+"-*.tmp")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return path, nil
}
