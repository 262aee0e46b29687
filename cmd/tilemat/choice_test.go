package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

// describedDevice is the cpu device under another description.
type describedDevice struct {
	driver.Device
	info   driver.Info
	closed bool
}

func (d *describedDevice) Info() *driver.Info { return &d.info }

func (d *describedDevice) Close() error {
	d.closed = true
	return d.Device.Close()
}

// shapes returns inputs without data, from the rows and columns of each.
func shapes(t driver.DType, sides ...int) (in []*table.Table) {
	for pair := range slices.Chunk(sides, 2) {
		in = append(in, &table.Table{Array: table.Array{Type: t, Rows: pair[0], Cols: pair[1]}})
	}
	return in
}

func TestCheapestDevice(t *testing.T) {
	var (
		dataCentre = driver.Info{Backend: "opencl", Kind: driver.DiscreteGPU, NativeFloat64: true, Architecture: "sm_90"}
		instinct   = driver.Info{Backend: "opencl", Kind: driver.DiscreteGPU, NativeFloat64: true, Name: "gfx90a:sramecc+:xnack-"}
		desktop    = driver.Info{Backend: "opencl", Kind: driver.DiscreteGPU, NativeFloat64: true, Architecture: "sm_86"}
		integrated = driver.Info{Backend: "webgpu", Kind: driver.IntegratedGPU}
		noGPU      = driver.Info{Backend: "cpu", Kind: driver.CPU}
	)
	const f32, f64 = driver.Float32, driver.Float64
	product := func(t driver.DType, n int) workload { return productWorkload(shapes(t, n, n, n, n)) }
	solve := func(n, columns int) workload { return solveWorkload(shapes(f64, n, n, n, columns)) }
	inverses := func(count, n int) workload {
		in := shapes(f64, n, n)
		in[0].IsBatch, in[0].Count = true, count
		return estimator(inverseWorkload).forAllMembers(in)
	}
	const noDriver, cpuAfterAll, gpu = "cpu", "best cpu", "best"
	for _, c := range []struct {
		name    string
		work    workload
		threads int
		best    driver.Info
		opens   string
	}{
		{"empty", product(f64, 0), 1, dataCentre, noDriver},
		{"solve 3", solve(3, 1), 1, dataCentre, noDriver},
		{"solve 2000", solve(2000, 1), 16, dataCentre, noDriver},
		{"solve 2000 for many columns", solve(2000, 1e6), 16, dataCentre, gpu},
		{"solve 16000", solve(16000, 1), 16, dataCentre, gpu},
		{"solve 16000 without a GPU", solve(16000, 1), 16, noGPU, "best"},
		{"product on many threads", product(f64, 4096), 16, dataCentre, noDriver},
		{"product on two", product(f64, 4096), 2, dataCentre, gpu},
		{"complex product", product(driver.Complex128, 4096), 16, dataCentre, gpu},
		{"integer product", product(driver.Int32, 4096), 16, dataCentre, gpu},
		{"matrix by vector", productWorkload(shapes(f32, 40000, 40000, 40000, 1)), 16, dataCentre, noDriver},
		{"fast float64", product(f64, 10000), 16, instinct, gpu},
		{"slow float64", product(f64, 10000), 16, desktop, cpuAfterAll},
		{"float32 on the same GPU", product(f32, 10000), 16, desktop, gpu},
		{"emulated float64", product(f64, 10000), 8, integrated, cpuAfterAll},
		{"float32 on an integrated GPU", product(f32, 10000), 8, integrated, gpu},
		{"determinant 4000", luWorkload(shapes(f64, 4000, 4000)), 2, dataCentre, noDriver},
		{"inverse 4000", inverseWorkload(shapes(f64, 4000, 4000)), 2, dataCentre, gpu},
		{"a few inverses of 128", inverses(10, 128), 2, dataCentre, noDriver},
		{"many inverses of 128", inverses(50000, 128), 2, dataCentre, gpu},
		{"narrow fit", lstsqWorkload(shapes(f64, 1e6, 10, 1e6, 1)), 16, dataCentre, noDriver},
		{"broad fit", lstsqWorkload(shapes(f64, 1e5, 4000, 1e5, 1)), 16, dataCentre, gpu},
		{"spectrum 1024", spectralWorkload(shapes(f64, 1024, 1024)[0], true), 16, dataCentre, noDriver},
		{"spectrum 4096", spectralWorkload(shapes(f64, 4096, 4096)[0], false), 16, dataCentre, gpu},
		{"a few values of a wide spectrum", truncatedWorkload(shapes(f64, 4096, 4096)[0], 10), 16, dataCentre, noDriver},
		{"exponential 500", expmWorkload(shapes(f64, 500, 500)), 2, dataCentre, noDriver},
		{"exponential 4000", expmWorkload(shapes(f64, 4000, 4000)), 2, dataCentre, gpu},
		{"eigenvectors 4000", eigWorkload(shapes(f64, 4000, 4000)[0], true), 16, dataCentre, gpu},
		{"stats of a survey", statsWorkload(shapes(f64, 1e5, 100)), 2, dataCentre, noDriver},
		{"stats of gigabytes", statsWorkload(shapes(f64, 1e7, 100)), 2, dataCentre, gpu},
	} {
		t.Run(c.name, func(t *testing.T) {
			best := &describedDevice{Device: cpu.Open(driver.Options{}), info: c.best}
			var opened []string
			dev, reason, err := openCheapest(c.work, c.threads, func(name string) (*core.Device, error) {
				if name == "" {
					opened = append(opened, "best")
					return core.NewDevice(best), nil
				}
				opened = append(opened, name)
				return openDevice(name)
			})
			if err != nil {
				t.Fatal(err)
			}
			defer dev.Close()
			if got := strings.Join(opened, " "); got != c.opens || (dev.Driver() == best) != (c.opens == gpu) {
				t.Errorf("it opened %q, want %q, and chose %v: %s", got, c.opens, dev, reason)
			}
			if best.closed != (c.opens == cpuAfterAll) {
				t.Errorf("the best device: closed is %v", best.closed)
			}
		})
	}
}

// smallJobs has a command line for each command that computes on files.
var smallJobs = []string{
	"matmul s.csv s.csv", "stats s.csv", "solve s.csv s.csv", "lstsq s.csv s.csv", "inv s.csv", "det s.csv", "eigh s.csv", "svd s.csv",
	"svd s.csv --rank 1", "eig s.csv", "qr s.csv", "chol s.csv", "expm s.csv",
}

var smallFiles = map[string]string{"s.csv": "4,1,0\n1,4,1\n0,1,4\n"}

func TestVerboseSaysWhichDeviceAndWhy(t *testing.T) {
	inFolder(t, smallFiles)
	t.Setenv("TILEMAT_DEVICE", "")
	for _, line := range smallJobs {
		plain, verbose := succeed(t, strings.Fields(line)...), succeed(t, strings.Fields(line+" --verbose")...)
		if plain.stderr != "" || verbose.stdout != plain.stdout ||
			!strings.Contains(verbose.stderr, "computing on cpu") || !strings.Contains(verbose.stderr, "or more on a GPU") {
			t.Errorf("%s: got %+v, and with --verbose %+v", line, plain, verbose)
		}
	}
	succeed(t, "convert", "s.csv", "--verbose")
}

func TestNamedDeviceGetsEvenASmallJob(t *testing.T) {
	inFolder(t, smallFiles)
	eachDevice(t, func(t *testing.T, device string) {
		backend, _, _ := strings.Cut(device, ":")
		expect := func(namedBy string, flags ...string) {
			got := succeed(t, append([]string{"matmul", "s.csv", "s.csv", "--type", "float32", "--verbose"}, flags...)...).stderr
			if !strings.Contains(got, "computing on "+backend) || !strings.Contains(got, namedBy+" names it") {
				t.Errorf("named by %s, it said %q", namedBy, got)
			}
		}
		t.Setenv("TILEMAT_DEVICE", device)
		expect("$TILEMAT_DEVICE")
		t.Setenv("TILEMAT_DEVICE", "abacus")
		expect("--device", "--device", device)
	})
}
