package backend

import (
	"errors"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
)

type described struct {
	driver.Device
	info *driver.Info
}

func (d described) Info() *driver.Info { return d.info }

// pretend returns a back end with devices of the given kinds. Those whose index
// is in broken are listed but do not open.
func pretend(name string, float64s bool, broken map[int]bool, kinds ...driver.Kind) backend {
	var infos []*driver.Info
	for i, kind := range kinds {
		infos = append(infos, &driver.Info{Backend: name, Index: i, Kind: kind, NativeFloat64: float64s})
	}
	return backend{
		name: name,
		list: func(driver.Options) ([]*driver.Info, error) {
			if len(infos) == 0 {
				return nil, driver.Errorf(driver.ErrUnavailable, "install it")
			}
			return infos, nil
		},
		open: func(index int, _ driver.Options) (driver.Device, error) {
			if broken[index] {
				return nil, driver.Errorf(driver.ErrUnavailable, "it is busy")
			}
			return described{info: infos[index]}, nil
		},
	}
}

func TestDefaultChoice(t *testing.T) {
	const software, integrated, discrete = driver.SoftwareGPU, driver.IntegratedGPU, driver.DiscreteGPU
	for _, c := range []struct {
		webgpu, opencl backend
		want           string
		reasons        map[string]string
	}{
		{pretend("webgpu", false, nil, software), pretend("opencl", true, nil), "cpu",
			map[string]string{"webgpu:0": "software", "opencl": "install it"}},
		{pretend("webgpu", false, nil, discrete), pretend("opencl", true, nil, software, discrete), "opencl:1",
			map[string]string{"webgpu:0": "native float64", "opencl:0": "software", "cpu": "opencl:1 is a GPU"}},
		{pretend("webgpu", false, nil, integrated, discrete), pretend("opencl", true, nil, integrated), "webgpu:1",
			map[string]string{"webgpu:0": "discrete", "opencl:0": "discrete", "cpu": "is a GPU"}},
		{pretend("webgpu", false, nil, integrated), pretend("opencl", false, nil, integrated), "webgpu:0",
			map[string]string{"opencl:0": "comes first", "cpu": "is a GPU"}},
		{pretend("webgpu", false, nil, discrete), pretend("opencl", true, map[int]bool{0: true}, discrete), "webgpu:0",
			map[string]string{"opencl:0": "busy", "cpu": "webgpu:0 is a GPU"}},
	} {
		dev, passed, err := openBest([]backend{c.webgpu, c.opencl, cpuBackend}, driver.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := Name(dev.Info()); got != c.want || len(passed) != len(c.reasons) {
			t.Errorf("chose %s over %d others, want %s over %d", got, len(passed), c.want, len(c.reasons))
		}
		for _, p := range passed {
			if want := c.reasons[p.Name]; want == "" || !strings.Contains(p.Reason, want) {
				t.Errorf("%s was passed over because %q, want %q", p.Name, p.Reason, want)
			}
		}
	}
}

func TestNamedDeviceIsUsedOrRefused(t *testing.T) {
	from := []backend{
		pretend("webgpu", false, map[int]bool{2: true}, driver.SoftwareGPU, driver.IntegratedGPU, driver.SoftwareGPU),
		pretend("opencl", true, nil), cpuBackend,
	}
	for name, want := range map[string]string{"webgpu": "webgpu:1", "webgpu:0": "webgpu:0", "cpu": "cpu", "cpu:0": "cpu"} {
		if dev, err := openNamed(from, name, driver.Options{}); err != nil || Name(dev.Info()) != want {
			t.Errorf("%s gave %v, %v; want %s", name, dev, err, want)
		}
	}
	for name, want := range map[string]string{
		"opencl": "install it", "opencl:0": "install it", "webgpu:2": "busy", "webgpu:3": "the last is webgpu:2",
		"cuda": "unknown", "webgpu:": "unknown", "webgpu:-1": "unknown", "webgpu:x": "unknown", ":0": "unknown",
	} {
		if _, err := openNamed(from, name, driver.Options{}); !errors.Is(err, driver.ErrUnavailable) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want ErrUnavailable and %q", name, err, want)
		}
	}
}

func TestEnvironmentNamesTheDefault(t *testing.T) {
	t.Setenv("TILEMAT_DEVICE", "abacus")
	if _, _, err := Open("", driver.Options{}); !errors.Is(err, driver.ErrUnavailable) || !strings.Contains(err.Error(), "$TILEMAT_DEVICE") {
		t.Errorf("got %v, want ErrUnavailable with the variable's name", err)
	}
	for name, variable := range map[string]string{"cpu": "abacus", "": "cpu"} {
		t.Setenv("TILEMAT_DEVICE", variable)
		if dev, _, err := Open(name, driver.Options{}); err != nil || dev.Info().Backend != "cpu" {
			t.Errorf("%q with %q gave %v", name, variable, err)
		}
	}
}
