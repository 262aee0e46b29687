package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tilemat/tilemat/internal/matfile"
	"github.com/tilemat/tilemat/internal/matfile/delimited"
	"github.com/tilemat/tilemat/internal/matfile/table"
	"github.com/tilemat/tilemat/internal/matfile/xlsx"
)

// inputFlags say how the files of a command are read.
type inputFlags struct {
	options              table.Options
	typeName, maxBytes   string
	sheet                string
	header               int
	noHeader             bool
	rowNames, noRowNames bool
	quiet                bool
}

func (in *inputFlags) add(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &in.options
	flags.StringVar(&in.typeName, "type", "", "round to `TYPE`: float16, float32, float64, complex64, complex128 or int32 (default the file's own, else float64)")
	flags.BoolVarP(&in.quiet, "quiet", "q", false, "do not say what was taken for a header, names and the like")
	flags.StringVar(&in.maxBytes, "max-bytes", "", "refuse a matrix larger than `SIZE`, such as 500MB or 64GiB (default 16GiB)")
	flags.StringVar(&o.Member, "member", "", "read the array `NAME` from an .npz file")
	flags.StringVar(&in.sheet, "sheet", "", "read the sheet `NAME` of an .xlsx file, or the one of that number (default the first)")
	flags.StringVar(&o.Delimiter, "delimiter", "", "cells are separated by `NAME`: comma, semicolon, tab, space, pipe or one character")
	flags.StringVar(&o.Decimal, "decimal", "", "the decimal `MARK` is point or comma")
	flags.IntVar(&in.header, "header", 0, "the first row is a header; with =`N`, the first N are")
	flags.Lookup("header").NoOptDefVal = "1"
	flags.BoolVar(&in.noHeader, "no-header", false, "the first row is data")
	flags.BoolVar(&in.rowNames, "row-names", false, "the first column holds names")
	flags.BoolVar(&in.noRowNames, "no-row-names", false, "no column holds names")
	flags.IntVar(&o.Skip, "skip", 0, "pass over the first `N` lines")
	flags.IntVar(&o.SkipFooter, "skip-footer", 0, "pass over the last `N` lines that are not blank")
	flags.StringVar(&o.Columns, "columns", "", "read only the columns in `LIST`, by name or counted from 1, such as 2-4,7,price")
	flags.StringVar(&o.OneHot, "one-hot", "", "make a column of 0 and 1 for each category in the text columns; with =`LIST`, in those columns")
	flags.Lookup("one-hot").NoOptDefVal = "true"
	flags.StringArrayVar(&o.Missing, "missing", nil, "a cell that holds `TEXT` is NaN (may be repeated)")
	flags.StringVar(&o.Comment, "comment", "", "comment lines start with `TEXT`, or there are none (default #, % or //)")
	flags.BoolVar(&o.KeepEmpty, "keep-empty", false, "read rows and outer columns of empty cells as NaN")
}

// resolve returns the options that the flags amount to.
func (in *inputFlags) resolve(cmd *cobra.Command) (o table.Options, err error) {
	o = in.options
	hasHeader := cmd.Flags().Changed("header")
	switch {
	case hasHeader && in.noHeader:
		return o, errors.New("--header and --no-header contradict each other")
	case in.rowNames && in.noRowNames:
		return o, errors.New("--row-names and --no-row-names contradict each other")
	}
	if hasHeader || in.noHeader {
		o.Header = &in.header
	}
	if in.rowNames || in.noRowNames {
		o.RowNames = &in.rowNames
	}
	if o.OneHot == "true" || o.OneHot == "false" {
		o.OneHot, o.OneHotAll = "", o.OneHot == "true"
	}
	if in.typeName != "" {
		t, err := table.ParseType(in.typeName)
		if err != nil {
			return o, err
		}
		o.Type, o.Round = &t, true
	}
	if in.maxBytes != "" {
		if o.MaxBytes, err = parseSize(in.maxBytes); err != nil {
			return o, err
		}
	}
	return o, delimited.Check(&o)
}

var sizeUnits = map[string]float64{
	"": 1, "k": 1e3, "m": 1e6, "g": 1e9, "t": 1e12, "ki": 1 << 10, "mi": 1 << 20, "gi": 1 << 30, "ti": 1 << 40,
}

func parseSize(s string) (int64, error) {
	digits := strings.TrimRight(s, "kmgtibKMGTIB ")
	n, err := strconv.ParseFloat(digits, 64)
	n *= sizeUnits[strings.TrimSuffix(strings.ToLower(strings.TrimSpace(s[len(digits):])), "b")]
	if err != nil || n < 1 || math.IsNaN(n) {
		return 0, fmt.Errorf("--max-bytes=%s: give a size such as 1000000, 500MB or 64GiB", s)
	}
	return int64(min(n, 1<<62)), nil
}

// read reads each file, and says what it inferred. The mode may be nil.
func (in *inputFlags) read(cmd *cobra.Command, args []string, mode *sparseMode) ([]*table.Table, error) {
	o, err := in.resolve(cmd)
	if err != nil {
		return nil, usageError{err}
	}
	tables := make([]*table.Table, len(args))
	byName := map[string]*table.Table{} // standard input or a pipe can be read only once
	for i, arg := range args {
		if tables[i] = byName[arg]; tables[i] != nil {
			continue
		}
		o.Sparse = mode.chooser(tables[:i], &o)
		if tables[i], err = readFile(cmd, arg, in.sheet, o); err != nil {
			return nil, err
		}
		byName[arg] = tables[i]
		if !in.quiet {
			for _, note := range tables[i].Notes {
				say(cmd, "%s: %s", displayName(arg), note)
			}
		}
	}
	return tables, nil
}

func readFile(cmd *cobra.Command, arg, sheet string, o table.Options) (*table.Table, error) {
	o.Workbook = func(file *io.SectionReader, o *table.Options) (*table.Table, error) {
		return xlsx.Read(cmd.Context(), file, sheet, o)
	}
	if arg == "-" {
		t, err := matfile.Read(cmd.Context(), cmd.InOrStdin(), "", &o)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", displayName(arg), err)
		}
		return t, nil
	}
	if _, err := os.Stat(arg); err != nil {
		for _, extension := range []string{".npz", ".NPZ"} {
			if stem, member, ok := strings.Cut(arg, extension+":"); ok {
				arg, o.Member = stem+extension, member
			}
		}
		for _, extension := range []string{".xlsx", ".XLSX"} {
			if stem, name, ok := strings.Cut(arg, extension+":"); ok {
				arg, sheet = stem+extension, name
			}
		}
	}
	return matfile.Load(cmd.Context(), arg, &o)
}

func displayName(arg string) string {
	if arg == "-" {
		return "standard input"
	}
	return arg
}
