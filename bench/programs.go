package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
)

// These sections run benchmarks that live beside their code, so they need a checkout.

func output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s, in a checkout: %w\n%s%s", cmd, err, out, &stderr)
	}
	return out, nil
}

func measureQueue(ctx context.Context, s *settings) (*Section, error) {
	out, err := output(exec.CommandContext(ctx, s.node, "web/bench/queue.js", "--json"))
	if err != nil {
		return nil, err
	}
	measured := new(Section)
	return measured, json.Unmarshal(out, measured)
}

func measureCSV(ctx context.Context, s *settings) (*Section, error) {
	version, err := output(exec.CommandContext(ctx, s.python, "-c", "import numpy; print(numpy.__version__, end='')"))
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, "go", "test", "-run", "^$", "-bench", "CSV", "-benchtime", "3x", "./internal/matfile")
	cmd.Env = append(os.Environ(), "PYTHON="+s.python)
	out, err := output(cmd)
	if err != nil {
		return nil, err
	}
	measured := &Section{Libraries: map[string]string{"numpy": "NumPy " + string(version)}}
	for _, line := range regexp.MustCompile(`BenchmarkCSV/(\S+?)(?:-\d+)?\s+\d+\s+(.*)`).FindAllStringSubmatch(string(out), -1) {
		metrics := map[string]float64{}
		for _, pair := range regexp.MustCompile(`(\S+) (\S+/\S+)`).FindAllStringSubmatch(line[2], -1) {
			if metrics[pair[2]], err = strconv.ParseFloat(pair[1], 64); err != nil {
				return nil, err
			}
		}
		measured.Rows = append(measured.Rows, Row{
			Label: fmt.Sprintf("%s (%.1f× the matrix's memory)", line[1], metrics["memory/matrix"]), Type: "float64",
			Cells: map[string]Cell{"matio": {Seconds: metrics["s/read"]}, "numpy": {Seconds: metrics["s/loadtxt"]}},
		})
	}
	return measured, nil
}
