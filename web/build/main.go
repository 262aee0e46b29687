// Command build makes the npm package in web/dist and the static site in
// web/site. It needs only Go; where npm has installed TypeScript, it also
// writes the package's type declarations.
//
//	go run ./web/build [-site=false] [-compress=false] [-brotli=false] [-types=false] [-debug]
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
)

func main() {
	var p project
	flag.BoolVar(&p.debug, "debug", false, "keep files and lines in the wasm program's crash reports")
	flag.BoolVar(&p.compress, "compress", true, "precompress the site")
	flag.BoolVar(&p.brotli, "brotli", true, "precompress with brotli as well as gzip, which takes the longest")
	flag.BoolVar(&p.types, "types", true, "write type declarations and the site's reference, if TypeScript is installed")
	site := flag.Bool("site", true, "also build the site")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := p.build(ctx, *site)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "build:", err)
		os.Exit(1)
	}
}

func (p *project) build(ctx context.Context, site bool) error {
	if err := p.locate(ctx); err != nil {
		return err
	}
	library, err := p.buildPackage(ctx)
	if err != nil || !site {
		return err
	}
	return p.buildSite(ctx, library)
}

// project knows where the sources and the Go installation are.
type project struct {
	root, goRoot, goVersion        string
	debug, compress, brotli, types bool
}

func (p *project) locate(ctx context.Context) error {
	out, err := output(exec.CommandContext(ctx, "go", "env", "GOMOD", "GOROOT", "GOVERSION"))
	if err != nil {
		return err
	}
	goMod, rest, _ := strings.Cut(strings.TrimSpace(out), "\n")
	p.root = filepath.Dir(goMod)
	p.goRoot, p.goVersion, _ = strings.Cut(rest, "\n")
	if !exists(p.web("src", "index.ts")) {
		return errors.New("run this inside a checkout of tilemat")
	}
	return nil
}

// web returns a path under the web folder.
func (p *project) web(elem ...string) string {
	return filepath.Join(append([]string{p.root, "web"}, elem...)...)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// output runs cmd and returns what it prints. A failure quotes both streams.
func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", strings.Join(cmd.Args, " "), err, out, &stderr)
	}
	return string(out), nil
}
