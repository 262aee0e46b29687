package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tilemat/tilemat/internal/version"
)

// mainModule is the wasm file that every page loads.
const mainModule = "tilemat.wasm"

// A module is one of the package's wasm files.
type module struct {
	file, program string
	// inlined are exceptions to notInlined.
	inlined []string
}

// All modules but the first load on first use.
var modules = []module{
	{file: mainModule, program: "./wasm"},
	// Text files are parsed element by element.
	{file: "tilemat-io.wasm", program: "./wasm/matio", inlined: []string{"strconv", "strings"}},
	// The QR iteration for unsymmetric matrices loops over elements on the host.
	{file: "tilemat-solvers.wasm", program: "./wasm/solvers", inlined: []string{"./internal/lapack", "./internal/linalg"}},
}

// buildPackage makes web/dist, and returns the files that a browser downloads.
func (p *project) buildPackage(ctx context.Context) (tree, error) {
	manifest, err := p.manifest()
	if err != nil {
		return nil, err
	}
	library, err := p.script(api.FormatESModule, ".js")
	if err != nil {
		return nil, err
	}
	for _, m := range modules {
		if library[m.file], err = p.compileWasm(ctx, m); err != nil {
			return nil, err
		}
	}

	dist, err := readTree(p.web("package"))
	if err != nil {
		return nil, err
	}
	commonJS, err := p.script(api.FormatCommonJS, ".cjs")
	if err != nil {
		return nil, err
	}
	maps.Copy(dist, library)
	maps.Copy(dist, commonJS)
	dist["package.json"] = manifest
	if dist["LICENSE"], err = os.ReadFile(filepath.Join(p.root, "LICENSE")); err != nil {
		return nil, err
	}
	dist["LICENSE-GO"] = p.goLicence()
	if p.types {
		declarations, err := p.declarations(ctx)
		if err != nil {
			return nil, err
		}
		maps.Copy(dist, declarations)
	}
	return library, dist.write(p.web("dist"))
}

// manifest returns the root's package.json without what only builds the package.
func (p *project) manifest() ([]byte, error) {
	text, err := os.ReadFile(filepath.Join(p.root, "package.json"))
	if err != nil {
		return nil, err
	}
	// Raw values keep the order of the conditions in "exports", which decides among them.
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(text, &fields); err != nil {
		return nil, fmt.Errorf("package.json: %w", err)
	}
	if got := string(fields["version"]); got != strconv.Quote(version.Number) {
		return nil, fmt.Errorf("package.json has the version %s and internal/version has %q: make them the same", got, version.Number)
	}
	delete(fields, "scripts")
	delete(fields, "devDependencies")
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err = encoder.Encode(fields)
	return out.Bytes(), err
}

// goLicence returns Go's licence, or a pointer to it where a distribution has
// moved the file.
func (p *project) goLicence() []byte {
	if text, err := os.ReadFile(filepath.Join(p.goRoot, "LICENSE")); err == nil {
		return text
	}
	return []byte("Go's runtime is copyright The Go Authors, under the BSD licence at https://go.dev/LICENSE\n")
}

// notInlined are the packages that no inner loop depends on. Inlining them would add
// some 80 KB to the download for little speed.
var notInlined = []string{
	"./wasm/...", "./shaders/...", "./webgpu", "./internal/backend", "./internal/blas", "./internal/core",
	"./internal/fft", "./internal/gpu", "./internal/hostmem", "./internal/lapack", "./internal/linalg",
	"./internal/pending", "./internal/selfcheck", "./internal/sparse", "./internal/tune",
	"context", "embed", "internal/bisect", "internal/godebug", "io/fs", "strconv", "strings", "time",
}

func (p *project) compileWasm(ctx context.Context, m module) ([]byte, error) {
	// Go skips the link when the output that it finds is current.
	out := p.web(".cache", m.file)
	overlay, err := p.overlay()
	if err != nil {
		return nil, err
	}
	args := []string{"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-overlay", overlay, "-o", out}
	for _, pattern := range notInlined {
		if !slices.Contains(m.inlined, pattern) {
			args = append(args, "-gcflags="+pattern+"=-l")
		}
	}
	cmd := exec.CommandContext(ctx, "go", append(args, m.program)...)
	cmd.Dir = p.root
	cmd.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if _, err := output(cmd); err != nil {
		return nil, err
	}
	wasm, err := os.ReadFile(out)
	if err != nil || p.debug {
		return wasm, err
	}
	return shrink(wasm, p.goVersion)
}

// declarations returns the .d.ts files, or none if TypeScript is not installed.
// The compiler takes seconds, so its output is kept until a source changes.
func (p *project) declarations(ctx context.Context) (tree, error) {
	compiler := p.web("node_modules", "typescript", "bin", "tsc")
	if !exists(compiler) { // npm, installing from git, puts it at the root
		compiler = filepath.Join(p.root, "node_modules", "typescript", "bin", "tsc")
	}
	if _, err := exec.LookPath("node"); err != nil || !exists(compiler) {
		fmt.Fprintln(os.Stderr, "build: the package gets no type declarations without TypeScript: run `make deps`")
		return tree{}, nil
	}
	sources, err := readTree(p.web("src"))
	if err != nil {
		return nil, err
	}
	return p.cached("types", func(dir string) error {
		_, err := output(exec.CommandContext(ctx, "node", compiler, "-p", p.web("src"), "--outDir", dir))
		return err
	}, sources)
}
