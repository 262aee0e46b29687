package portable

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders"
	"github.com/tilemat/tilemat/shaders/clc"
)

// Oclgrind interprets a kernel and keeps a record for each byte, so it gets only
// some of the launches, and of a large launch only the first and last workgroups.
const (
	maxSimulatedBytes  = 4 << 20 // in the buffers of a launch
	maxSimulatedGroups = 3
)

// filler is a word that reads as a modest positive number in every floating-point type.
const filler = 0x3f803f80

// simulate runs one launch on buffers of exactly their size, and returns any
// race, access out of bounds or divergent barrier that Oclgrind reports.
func simulate(t *testing.T, source string, l *shaders.Launch) error {
	t.Helper()
	c, err := clc.Translate(source)
	must(t, err)
	var input strings.Builder
	lanes := l.Program.Invocations
	fmt.Fprintf(&input, "kernel.cl\ntilemat_main\n%d %d 1\n%d 1 1\n", l.Grid[0]*lanes, l.Grid[1], lanes)
	for _, b := range l.Buffers {
		size := (b.Size() + 3) &^ 3
		if indices := b.(*buffer).indices; indices != nil {
			fmt.Fprintf(&input, "<size=%d int> %s\n", size, strings.Trim(fmt.Sprint(indices), "[]"))
		} else {
			fmt.Fprintf(&input, "<size=%d int fill=%d>\n", size, filler)
		}
	}
	fmt.Fprintf(&input, "<size=%d uint> %s\n", 4*len(l.Params), strings.Trim(fmt.Sprint(l.Params), "[]"))
	folder := workFolder(t)
	must(t, os.WriteFile(filepath.Join(folder, "kernel.cl"), []byte(c), 0o600))
	must(t, os.WriteFile(filepath.Join(folder, "launch.sim"), []byte(input.String()), 0o600))

	// Without optimization, every access in the text is made; inlining would
	// bring in instructions that Oclgrind does not know. Equal values written by two
	// invocations count as a race, because the filler makes most values equal.
	args := []string{
		"oclgrind-kernel", "--data-races", "--uniform-writes", "--max-errors", "2", "--num-threads", "1",
		"--local-mem-size", strconv.Itoa(64 << 10), "--build-options", "-cl-std=CL1.2 -w -cl-opt-disable -Dalways_inline=noinline",
	}
	if l.Grid[0]*l.Grid[1] > maxSimulatedGroups {
		args = append(args, "--quick")
	}
	// It exits with 0 whatever it finds, and is silent if it finds nothing.
	if report := (command{args: append(args, "launch.sim"), dir: folder}).mustRun(t); strings.TrimSpace(report) != "" {
		return errors.New(report)
	}
	return nil
}

// simulable returns the cheapest few launches of k that are small enough, without repeats.
func simulable(k *kernel, most int) (launches []shaders.Launch) {
	byWork := func(a, b shaders.Launch) int { return cmp.Compare(a.Work, b.Work) }
	for _, l := range slices.SortedStableFunc(slices.Values(k.launches), byWork) {
		bytes := 0
		for _, b := range l.Buffers {
			bytes += b.Size()
		}
		repeated := slices.ContainsFunc(launches, func(other shaders.Launch) bool { return slices.Equal(other.Params, l.Params) })
		if bytes <= maxSimulatedBytes && !repeated && len(launches) < most {
			launches = append(launches, l)
		}
	}
	return launches
}

// launchesFor returns how many launches of k to simulate. The pattern of accesses
// hardly depends on the type, so float32 has all variants of a kernel, and each
// other type has one. Maps are cheap, and their functions index tables. The Fourier
// kernels have only complex types.
func launchesFor(k *kernel, firstOfItsType bool) int {
	kind, _, _ := strings.Cut(k.name, "_")
	emulated := !k.device.NativeFloat64 && (strings.Contains(k.name, "float64") || strings.Contains(k.name, "complex128"))
	switch {
	case emulated && kind != "map" && kind != "ozaki":
		return 0 // it would take minutes
	case strings.Contains(k.name, "float32") && kind != "gemm", kind == "fourier":
		return 4
	case strings.Contains(k.name, "float32") || kind == "map" || firstOfItsType:
		return 1
	}
	return 0
}

func TestOclgrind(t *testing.T) {
	onlyOnRequest(t)
	requireProgram(t, "oclgrind-kernel", "make deps-portable")
	t.Run("faults", func(t *testing.T) {
		launch := &shaders.Launch{
			Program: &shaders.Program{Invocations: 64}, Grid: [2]int{1, 1},
			Buffers: []driver.Buffer{&buffer{size: 64 * 4}}, Params: make([]uint32, 4),
		}
		run := func(statements string) error {
			return simulate(t, handWritten("", "var<workgroup> memory: array<u32, 64>;", statements+" _ = p.n;").source, launch)
		}
		must(t, run("memory[lane] = lane; workgroupBarrier(); data[lane] = memory[63u - lane];"))
		expectComplaint(t, run("memory[lane] = lane; data[lane] = memory[63u - lane];"), "data race at local memory")
		expectComplaint(t, run("data[lane] = data[63u - lane];"), "data race at global memory")
		expectComplaint(t, run("data[lane + 1u] = lane;"), "Invalid write")
	})

	// Both tell whether one has been simulated: of a name such as "lu_strip_float32", and of "lu_strip".
	programs, families := map[string]bool{}, map[string]bool{}
	for _, k := range planAll(t, append(openCLDevices(), tensorCoreDevice())).kernels {
		if strings.HasPrefix(k.name, "gemm_tensor") {
			continue // Oclgrind cannot run PTX
		}
		program := k.launches[0].Program.Name
		family := program[:strings.LastIndex(program, "_")]
		launches := simulable(k, launchesFor(k, !programs[program]))
		programs[program] = programs[program] || len(launches) > 0
		families[family] = families[family] || len(launches) > 0
		if len(launches) == 0 {
			continue
		}
		t.Run(k.name, func(t *testing.T) {
			t.Parallel()
			for _, l := range launches {
				if err := simulate(t, k.source, &l); err != nil {
					t.Fatalf("as planned for %s: %v", k.device.Name, err)
				}
			}
		})
	}
	for family, done := range families {
		if !done {
			t.Errorf("no workload of %s is small enough to simulate", family)
		}
	}
}
