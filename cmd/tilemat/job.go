package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

// A job is a command that reads matrix files, computes on a device and writes
// a matrix. It owns the flags that all such commands share.
type job struct {
	cmd     *cobra.Command
	input   inputFlags
	output  outputFlags
	device  *string
	verbose bool

	// flagChecks run before any file is read.
	flagChecks []func() error
	// computeType, if set, gives the type to compute in, from that of the files.
	computeType func(driver.DType) driver.DType
	// otherOutputs are the files that the command writes besides its result.
	otherOutputs []*outputFlags
	// sparse, if set, lets the command use a file as a sparse matrix.
	sparse *sparseMode
	// failure, if set, fails the command once its result is written.
	failure error
}

// newJob returns a job whose files are the words after the first in use, as in
// "solve A B". The caller sets j.cmd.RunE, most often to j.onDevice(...).
func newJob(use, short, long string) *job {
	j := newHostJob(use, short, long)
	j.addDeviceFlags()
	return j
}

// newHostJob is newJob for a command that needs no device.
func newHostJob(use, short, long string) *job {
	files := strings.Fields(use)[1:]
	j := &job{cmd: &cobra.Command{
		Use: use, Short: short, Long: strings.TrimSpace(short + ".\n\n" + long),
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != len(files) {
				return fmt.Errorf("%s takes one file for each of %s, and got %q", cmd.Name(), strings.Join(files, " "), args)
			}
			return nil
		},
	}}
	j.cmd.Flags().SortFlags = false
	j.output.add(j.cmd)
	j.input.add(j.cmd)
	return j
}

// requireFlag makes it a fault to give any of the dependent flags without the needed one.
func (j *job) requireFlag(needed string, dependents ...string) {
	j.flagChecks = append(j.flagChecks, func() error {
		if i := slices.IndexFunc(dependents, j.cmd.Flags().Changed); i >= 0 && !j.cmd.Flags().Changed(needed) {
			return usageError{fmt.Errorf("--%s needs --%s", dependents[i], needed)}
		}
		return nil
	})
}

func addDeviceFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("device", "", "compute on `NAME`, as 'tilemat devices' lists it (default $TILEMAT_DEVICE, else the best for the job)")
}

func (j *job) addDeviceFlags() {
	j.device = addDeviceFlag(j.cmd)
	j.cmd.Flags().BoolVar(&j.verbose, "verbose", false, "say which device computes, and why")
}

// onDevice returns a RunE that puts the files on the device, all in one type,
// and writes the matrix that compute returns.
func (j *job) onDevice(estimate estimator, compute func(ctx context.Context, in []*core.Matrix) (*core.Matrix, error)) func(*cobra.Command, []string) error {
	return j.onTables(estimate, func(ctx context.Context, dev *core.Device, tables []*table.Table) (*table.Table, error) {
		in := make([]*core.Matrix, len(tables))
		for i, t := range tables {
			if in[i] = upload(dev, t.Array); in[i].Err() != nil {
				return nil, in[i].Err()
			}
		}
		result, err := compute(ctx, in)
		if err != nil {
			return nil, err
		}
		return download(ctx, result)
	})
}

// onTables is onDevice for a command that moves the data itself, or has a use
// for the labels.
func (j *job) onTables(estimate estimator, compute func(context.Context, *core.Device, []*table.Table) (*table.Table, error)) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		tables, err := j.load(args)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(tables, isSparse) {
			estimate, compute = j.sparse.estimate, j.sparse.computeTable
		}
		dev, err := j.open(estimate.forAllMembers(tables))
		if err != nil {
			return err
		}
		var result *table.Table
		err = j.withCPUFallback(dev, func(dev *core.Device) (err error) {
			result, err = compute(cmd.Context(), dev, tables)
			return err
		})
		_ = dev.Close() // the result has been read, or there is an error already
		if err != nil {
			return err
		}
		return cmp.Or(j.output.write(cmd, result), j.failure)
	}
}

// namedBy returns the flag or the variable that names the device, or "" if neither does.
func (j *job) namedBy() string {
	switch {
	case *j.device != "":
		return "--device"
	case os.Getenv("TILEMAT_DEVICE") != "":
		return "$TILEMAT_DEVICE"
	}
	return ""
}

// open opens the device that is named, or else the one that suits w.
func (j *job) open(w workload) (dev *core.Device, err error) {
	var reason string
	if namedBy := j.namedBy(); namedBy != "" {
		reason = namedBy + " names it"
		dev, err = openDevice(*j.device)
	} else {
		dev, reason, err = openCheapest(w, runtime.GOMAXPROCS(0), openDevice)
	}
	if err == nil && j.verbose {
		say(j.cmd, "computing on %v (%s): %s", dev, dev.Info().Name, reason)
	}
	return dev, err
}

// withCPUFallback runs use on dev, and again on the cpu device if dev has no room and
// the user did not ask for it.
func (j *job) withCPUFallback(dev *core.Device, use func(*core.Device) error) error {
	err := use(dev)
	noRoom := errors.Is(err, driver.ErrTooLarge) || errors.Is(err, driver.ErrOutOfMemory)
	if j.namedBy() != "" || !noRoom || dev.Info().Backend == "cpu" {
		return err
	}
	say(j.cmd, "using the cpu device in place of %v: %v", dev, err)
	_ = dev.Close() // An integrated GPU holds memory that the CPU needs.
	return withDevice("cpu", use)
}

// withDevice runs use on the named device.
func withDevice(name string, use func(*core.Device) error) error {
	dev, err := openDevice(name)
	if err != nil {
		return err
	}
	defer func() { _ = dev.Close() }() // the result has been read, or there is an error already
	return use(dev)
}

// load checks the flags, and reads the files into one element type.
func (j *job) load(args []string) ([]*table.Table, error) {
	for _, check := range append(j.flagChecks, j.output.check) {
		if err := check(); err != nil {
			return nil, err
		}
	}
	tables, err := j.input.read(j.cmd, args, j.sparse)
	if err != nil {
		return nil, err
	}
	if err := j.settleSparse(args, tables); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(tables, isBatch) {
		for _, out := range append(j.otherOutputs, &j.output) {
			if err := out.checkBatch(); err != nil {
				return nil, err
			}
		}
	}
	common := tables[0].Type
	for _, t := range tables {
		common = commonType(common, t.Type)
	}
	if j.input.typeName == "" && common == driver.Int32 {
		common = driver.Float64 // integers would wrap, and divide wrongly
	}
	if j.computeType != nil {
		common = j.computeType(common)
	}
	if slices.ContainsFunc(tables, isSparse) {
		common = atLeastFloat32(common)
	}
	for _, t := range tables {
		if isSparse(t) {
			err = convertEntries(t, common)
		} else {
			t.Array, err = t.As(common)
		}
		if err != nil {
			return nil, err
		}
	}
	return tables, nil
}

// commonType returns the smallest type that holds every value of a and of b.
func commonType(a, b driver.DType) driver.DType {
	isSingle := func(t driver.DType) bool { return t.Real().Compute() == driver.Float32 }
	switch single, isComplex := isSingle(a) && isSingle(b), a.IsComplex() || b.IsComplex(); {
	case a == b:
		return a
	case single && isComplex:
		return driver.Complex64
	case single:
		return driver.Float32
	case isComplex:
		return driver.Complex128
	}
	return driver.Float64
}

// atLeastFloat32 is a job's computeType for what needs float32 or better.
func atLeastFloat32(t driver.DType) driver.DType { return commonType(t, driver.Float32) }

func isBatch(t *table.Table) bool { return t.IsBatch }

// upload returns a as a matrix or a batch on dev. The cpu device shares a's memory.
func upload(dev *core.Device, a table.Array) *core.Matrix {
	if a.IsBatch {
		return upload(dev, table.Array{Type: a.Type, Rows: a.Count, Cols: a.Rows * a.Cols, Data: a.Data}).RowsAsMembers(a.Rows, a.Cols)
	}
	if dev.Info().Backend == "cpu" && a.Rows*a.Cols <= driver.MaxElements {
		return core.Wrap(dev, driver.Dense(cpu.Wrap(a.Data), a.Type, a.Rows, a.Cols))
	}
	return core.FromBytes(dev, a.Type, a.Rows, a.Cols, a.Data)
}

func download(ctx context.Context, m *core.Matrix) (*table.Table, error) {
	data, err := m.Data(ctx)
	if err != nil {
		return nil, err
	}
	return &table.Table{Array: table.Array{Type: m.Type(), Rows: m.Rows(), Cols: m.Cols(), IsBatch: m.IsBatch(), Count: m.Count(), Data: data}}, nil
}
