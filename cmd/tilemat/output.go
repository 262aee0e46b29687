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
}

func (out *outputFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&out.path, "output", "o", "", "write the result to `FILE`, in the format of its extension (default CSV on standard output)")
	cmd.Flags().StringVar(&out.formatName, "format", "", "write `FORMAT`, whatever the extension: npy, npz, mtx, csv, tsv or txt, with or without .gz")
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

func (out *outputFlags) write(cmd *cobra.Command, t *table.Table) error {
	format, err := out.format()
	if err != nil {
		return err
	}
	write := func(w io.Writer) error { return matfile.Write(cmd.Context(), w, t, format, "") }
	if out.isStandard() {
		return write(cmd.OutOrStdout())
	}
	return matfile.Replace(out.path, write)
}

// writeMatrix reads m from its device and writes it.
func (out *outputFlags) writeMatrix(cmd *cobra.Command, m *core.Matrix) error {
	t, err := download(cmd.Context(), m)
	if err != nil {
		return err
	}
	return out.write(cmd, t)
}
