package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tilemat/tilemat/internal/core"
	"github.com/tilemat/tilemat/internal/matfile"
	"github.com/tilemat/tilemat/internal/matfile/table"
)

// outputFlags say where a matrix goes. The zero value is CSV on standard output.
type outputFlags struct {
	path       string
	formatName string
	// stacked writes a batch as one matrix.
	stacked bool
}

func (out *outputFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&out.path, "output", "o", "", "write the result to `FILE`, in the format of its extension (default CSV on standard output)")
	cmd.Flags().StringVar(&out.formatName, "format", "", "write `FORMAT`, whatever the extension: npy, npz, mtx, csv, tsv or txt, with or without .gz")
	cmd.Flags().BoolVar(&out.stacked, "stacked", false, "write a batch as one matrix, each member below the last, which any format can hold")
}

func (out *outputFlags) isStandard() bool { return out.path == "" || out.path == "-" }

func (out *outputFlags) format() (matfile.Format, error) {
	if out.formatName != "" || out.isStandard() {
		return matfile.ParseFormat(cmp.Or(out.formatName, string(matfile.CSV)))
	}
	return matfile.FormatOf(out.path)
}

// check finds, before any long work, the likely reasons for a write to fail.
func (out *outputFlags) check() error {
	if _, err := out.format(); err != nil {
		return usageError{err}
	}
	if !out.isStandard() {
		if _, err := os.Stat(filepath.Dir(out.path)); err != nil {
			return fmt.Errorf("cannot write %s: %w", out.path, err)
		}
	}
	return nil
}

// checkBatch returns an error unless a batch can be written.
func (out *outputFlags) checkBatch() error {
	format, err := out.format()
	if err != nil || out.stacked || format.CheckBatch() == nil {
		return err
	}
	return fmt.Errorf("cannot write a batch to %s as %s: name an .npy or .npz file, or give --stacked for the members one below another",
		out.destination(), format)
}

func (out *outputFlags) write(cmd *cobra.Command, t *table.Table) error {
	format, err := out.format()
	if err != nil {
		return err
	}
	if out.stacked && t.IsBatch {
		t = &table.Table{Array: table.Array{Type: t.Type, Rows: t.Count * t.Rows, Cols: t.Cols, Data: t.Data}}
	}
	write := func(w io.Writer) error { return matfile.Write(cmd.Context(), w, t, format, "") }
	if out.isStandard() {
		return write(cmd.OutOrStdout())
	}
	return matfile.Replace(cmd.Context(), out.path, write)
}

// writeMatrix reads m from its device and writes it.
func (out *outputFlags) writeMatrix(cmd *cobra.Command, m *core.Matrix) error {
	t, err := download(cmd.Context(), m)
	if err != nil {
		return err
	}
	return out.write(cmd, t)
}
