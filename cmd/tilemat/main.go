// Command tilemat computes with matrix files on the GPU or the CPU. Results go
// to standard output or a file, and messages to standard error.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/tilemat/tilemat/internal/version"
)

// The exit statuses, besides 0.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

func main() {
	quietMesa()
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() {
		// Another signal ends the process at once, but for SIGHUP, which a terminal that closes may send twice.
		signal.Ignore(syscall.SIGHUP)
		stop()
		// A read from a terminal or a call into a driver cannot be cancelled.
		time.Sleep(2 * time.Second)
		os.Exit(exitInterrupted)
	})
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// quietMesa keeps a needless error off standard error. Mesa has a Vulkan layer that
// sorts GPUs by the display they drive, and it complains where there is no desktop
// session. It is left on for a user who chooses a GPU through it.
func quietMesa() {
	if runtime.GOOS != "linux" {
		return
	}
	for _, name := range []string{"XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"} {
		if os.Getenv(name) != "" {
			return
		}
	}
	_ = os.Setenv("NODEVICE_SELECT", "1") // at worst the message stays
}

// run runs one command line and returns its exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil for os.Args
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	accepted := false
	root.PersistentPreRun = func(*cobra.Command, []string) { accepted = true }

	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		say(cmd, "interrupted")
		return exitInterrupted
	case !accepted || errors.As(err, new(usageError)):
		say(cmd, "%v\nRun '%s --help' for usage.", err, cmd.CommandPath())
		return exitUsage
	}
	say(cmd, "%v", err)
	return exitFailure
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "tilemat",
		Short: "Compute with matrix files on the GPU or the CPU",
		Long: `Compute with matrix files on the GPU or the CPU.

A file is .npy, .npz (FILE.npz:NAME picks an array), .xlsx (FILE.xlsx:NAME picks a
sheet), Matrix Market or delimited text, also under gzip or bzip2; - is standard
input. The result is CSV on standard output unless -o names a file.

An array of three dimensions is a batch, and a command works on each of its
members. The result is then a batch too, for an .npy or .npz file.`,
		Version:       version.Number,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.Flags().Bool("version", false, "print the version") // declared here, it does not take -v
	root.SetVersionTemplate("tilemat {{.Version}}\n")
	root.AddCommand(
		newDevicesCommand(),
		newCheckCommand(),
		newMatMulCommand(),
		newStatsCommand(),
		newCovCommand(),
		newCorrCommand(),
		newSolveCommand(),
		newLstsqCommand(),
		newInvCommand(),
		newDetCommand(),
		newQRCommand(),
		newCholCommand(),
		newExpmCommand(),
		newEigCommand(),
		newEighCommand(),
		newSVDCommand(),
		newConvertCommand(),
		newBenchCommand(),
		newTuneCommand(),
	)
	return root
}

// usageError marks a fault in the command line that only the command can find.
type usageError struct{ error }

// say writes a message to standard error.
func say(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrln("tilemat:", fmt.Sprintf(format, args...))
}
