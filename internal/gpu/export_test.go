package gpu

// WrapHardware puts a stand-in between the executor and its hardware.
func (d *Device) WrapHardware(wrap func(Hardware) Hardware) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.hardware = wrap(d.hardware)
}

// LimitMemory makes the device seem to have only so many bytes.
func (d *Device) LimitMemory(size int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.info.Limits.Memory = size
}
