package main

import (
	"context"
	"math/cmplx"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/linalg"
)

func newDetCommand() *cobra.Command {
	s := newSolver("det A", "Compute the determinant of a square matrix", "", "  tilemat det a.csv\n  tilemat det large.npy --log")
	asLog := s.cmd.Flags().Bool("log", false, "give a row of two: the sign, and the natural logarithm of the magnitude")
	return s.run(luWorkload, func(ctx context.Context, in []*core.Matrix, options linalg.Options) (*core.Matrix, error) {
		if in[0].IsBatch() {
			return s.detEach(ctx, in[0], *asLog, options)
		}
		d, err := linalg.Det(ctx, in[0], options)
		if err != nil {
			return nil, err
		}
		t := in[0].Type()
		data := make([]byte, 2*t.Size())
		sign, logAbs := d.Log()
		if *asLog {
			core.Encode(t, data, sign)
			core.Encode(t, data[t.Size():], complex(logAbs, 0))
			return core.FromBytes(in[0].Device(), t, 1, 2, data), nil
		}
		core.Encode(t, data, d.Value())
		if rounded := core.Decode(t, data); cmplx.IsInf(rounded) || rounded == 0 && sign != 0 {
			say(s.cmd, "warning: the determinant is beyond the range of %v: use --log", t)
		}
		return core.FromBytes(in[0].Device(), t, 1, 1, data[:t.Size()]), nil
	})
}

// detEach is det for a batch.
func (s solver) detEach(ctx context.Context, a *core.Matrix, asLog bool, options linalg.Options) (*core.Matrix, error) {
	results, err := linalg.DetEach(ctx, a, asLog, options)
	if !hasResult(err) {
		return nil, err
	}
	if asLog {
		return results[0].HStack(results[1]), err
	}
	lost, readErr := membersOutOfRange(ctx, a, results[0])
	if readErr != nil {
		return nil, readErr
	}
	if len(lost) > 0 {
		say(s.cmd, "warning: %s: the determinant is beyond the range of %v: use --log", listMembers(lost), a.Type())
	}
	return results[0], err
}

// membersOutOfRange lists the members of a whose determinants overflowed or underflowed.
func membersOutOfRange(ctx context.Context, a, determinants *core.Matrix) (members []int, err error) {
	values, err := download(ctx, determinants)
	if err != nil {
		return nil, err
	}
	for k := range values.Count {
		if v := values.At(k); v == 0 || cmplx.IsInf(v) {
			members = append(members, k)
		}
	}
	if len(members) == 0 {
		return nil, nil
	}
	// Only the sign tells a true 0 from an underflow.
	logs, err := linalg.DetEach(ctx, a, true, linalg.Options{})
	if !hasResult(err) {
		return nil, err
	}
	signs, err := download(ctx, logs[0])
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(members, func(k int) bool { return signs.At(k) == 0 }), nil
}
