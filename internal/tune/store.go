package tune

import (
	"github.com/tilemat/tilemat/internal/driver"
)

// Restore gives a device the tuning in text or, if that is empty, the one that
// Save stored for it. One that is missing, damaged or for another device leaves
// the built-in tiles in force: a tuning only ever changes speed and rounding.
func Restore(dev driver.Device, text string) {
	info := dev.Info()
	if info.Kind == driver.CPU {
		return
	}
	if text == "" {
		text = load(storedName(info))
	}
	if tuning, err := Parse(info, text); err == nil {
		_ = dev.Run(tuning, nil) // It fails only on a lost device, as all that follows will.
	}
}

// Save stores a tuning where Restore looks for it, and says where that is. The
// place is empty if the platform has none.
func Save(info *driver.Info, text string) (place string, err error) {
	return save(storedName(info), text)
}

// storedName differs between devices and drivers, and is safe as a file's name.
func storedName(info *driver.Info) string {
	hash := uint32(2166136261) // FNV-1a
	for _, b := range []byte(Key(info)) {
		hash = (hash ^ uint32(b)) * 16777619
	}
	return driver.Sprintf("tuning-%s-%d", info.Backend, hash)
}
