// Package backend lists the devices of every back end, chooses among them and
// opens one. In a browser its functions wait for promises.
package backend

import (
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
)

// backend is one way to reach devices.
type backend struct {
	name string
	// list returns at least one device, or an error that gives the cure.
	list func(driver.Options) ([]*driver.Info, error)
	open func(index int, opts driver.Options) (driver.Device, error)
}

// cpuBackend has no function literals, which would have the package initialize its table of back
// ends at run time. A program that opens none of them could then not leave them out.
var cpuBackend = backend{"cpu", listCPU, openCPU}

func listCPU(opts driver.Options) ([]*driver.Info, error) {
	dev := cpu.Open(opts)
	return []*driver.Info{dev.Info()}, dev.Close()
}

func openCPU(_ int, opts driver.Options) (driver.Device, error) { return cpu.Open(opts), nil }

// Candidate is a device, or a back end that has none.
type Candidate struct {
	// Name is what Open takes: "opencl:1", "cpu", or the bare name of a back end
	// that has no device.
	Name string
	// Info is nil for a back end that has no device.
	Info *driver.Info
	// Reason says why the default choice passes the candidate over, with the
	// cure if there is one. It is empty for the one that it takes.
	Reason string

	backend backend
}

// Names returns the back ends of this build, whether or not they have devices.
func Names() []string {
	var names []string
	for _, b := range backends {
		names = append(names, b.name)
	}
	return names
}

// Name returns the name by which Open finds a device.
func Name(info *driver.Info) string {
	if info.Backend == cpuBackend.name {
		return info.Backend
	}
	return info.Backend + ":" + strconv.Itoa(info.Index)
}

// List returns every candidate, in falling order of preference. It takes no
// account of $TILEMAT_DEVICE.
func List(opts driver.Options) []Candidate { return list(backends, opts) }

func list(from []backend, opts driver.Options) []Candidate {
	var all []Candidate
	for _, b := range from {
		infos, err := b.list(opts)
		if err != nil {
			all = append(all, Candidate{Name: b.name, Reason: err.Error()})
			continue
		}
		for _, info := range infos {
			at := slices.IndexFunc(all, func(c Candidate) bool { return rank(c.Info) < rank(info) })
			if at < 0 {
				at = len(all)
			}
			all = slices.Insert(all, at, Candidate{Name: Name(info), Info: info, backend: b})
		}
	}
	explain(all)
	return all
}

// rank orders devices by kind, and those of one kind by native float64.
func rank(info *driver.Info) int {
	switch {
	case info == nil:
		return -1
	case info.NativeFloat64:
		return 2*int(info.Kind) + 1
	}
	return 2 * int(info.Kind)
}

// explain says of each device why the first is preferred to it.
func explain(ranked []Candidate) {
	best := &ranked[0]
	if best.Info != nil {
		best.Reason = ""
	}
	for i := 1; i < len(ranked) && ranked[i].Info != nil; i++ {
		c := &ranked[i]
		switch {
		case c.Info.Kind == driver.SoftwareGPU:
			c.Reason = "it is a GPU emulated in software, and slower than the cpu device"
		case c.Info.Kind == driver.CPU:
			c.Reason = best.Name + " is a GPU"
		case c.Info.Kind < best.Info.Kind:
			c.Reason = best.Name + " is a discrete GPU"
		case rank(c.Info) < rank(best.Info):
			c.Reason = best.Name + " has native float64"
		default:
			c.Reason = best.Name + " is as good, and comes first"
		}
	}
}

// Open opens a device by name. A back end's bare name means its best device,
// and "" means $TILEMAT_DEVICE or else the best of all that will open. Only in
// that last case does it also return the candidates that it passed over.
func Open(name string, opts driver.Options) (driver.Device, []Candidate, error) {
	switch {
	case name != "":
	case opts.GPUDevice != nil:
		name = "webgpu"
	case environment() != "":
		dev, err := openNamed(backends, environment(), opts)
		if err != nil {
			return nil, nil, driver.Errorf(err, "$TILEMAT_DEVICE: %v", err)
		}
		return dev, nil, nil
	default:
		return openBest(backends, opts)
	}
	dev, err := openNamed(backends, name, opts)
	return dev, nil, err
}

func openBest(from []backend, opts driver.Options) (driver.Device, []Candidate, error) {
	all := list(from, opts)
	for i := 0; i < len(all) && all[i].Info != nil; i++ {
		dev, err := all[i].backend.open(all[i].Info.Index, opts)
		if err == nil {
			explain(all[i:])
			return dev, slices.Delete(all, i, i+1), nil
		}
		all[i].Reason = err.Error()
	}
	return nil, nil, driver.Errorf(driver.ErrUnavailable, "%s is unavailable: %s", all[0].Name, all[0].Reason)
}

func openNamed(from []backend, name string, opts driver.Options) (driver.Device, error) {
	prefix, number, numbered := strings.Cut(name, ":")
	at := slices.IndexFunc(from, func(b backend) bool { return b.name == prefix })
	index, err := strconv.ParseUint(number, 10, 16)
	if at < 0 || numbered && err != nil {
		return nil, driver.Errorf(driver.ErrUnavailable,
			"unknown device %q: use one of %s, with an optional number as in \"webgpu:0\"", name, strings.Join(Names(), ", "))
	}
	if !numbered {
		dev, _, err := openBest(from[at:at+1], opts)
		return dev, err
	}
	infos, err := from[at].list(opts)
	if err != nil {
		return nil, driver.Errorf(driver.ErrUnavailable, "%s is unavailable: %v", name, err)
	}
	if int(index) >= len(infos) {
		return nil, driver.Errorf(driver.ErrUnavailable, "there is no device %s: the last is %s", name, Name(infos[len(infos)-1]))
	}
	return from[at].open(int(index), opts)
}

// environment returns $TILEMAT_DEVICE without package os, which would add to the wasm download.
func environment() string {
	name, _ := syscall.Getenv("TILEMAT_DEVICE")
	return name
}
