package main

import (
	"fmt"
	"testing"

	"github.com/spf13/pflag"

	"github.com/tilemat/tilemat/internal/testkit/released"
)

func TestReleasedCommandsAndFlags(t *testing.T) {
	lines := []string{
		fmt.Sprint("exit status on failure: ", exitFailure),
		fmt.Sprint("exit status on wrong usage: ", exitUsage),
		fmt.Sprint("exit status on interruption: ", exitInterrupted),
	}
	for _, cmd := range newRootCommand().Commands() {
		path := cmd.CommandPath()
		const mostArguments = 4
		for count := range mostArguments + 1 {
			if cmd.ValidateArgs(make([]string, count)) == nil {
				lines = append(lines, fmt.Sprintf("%s takes %d arguments", path, count))
			}
		}
		describe := func(f *pflag.Flag) {
			lines = append(lines, fmt.Sprintf("%s --%s %s, default %q", path, f.Name, f.Value.Type(), f.DefValue))
			if f.Shorthand != "" {
				lines = append(lines, fmt.Sprintf("%s -%s is --%s", path, f.Shorthand, f.Name))
			}
		}
		cmd.LocalFlags().VisitAll(describe)
		cmd.InheritedFlags().VisitAll(describe)
	}
	released.Check(t, "../../internal/testkit/released/tilemat.txt", lines)
}
