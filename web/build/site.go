package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/evanw/esbuild/pkg/api"
)

const (
	// libraryFolder is where the site keeps the package.
	libraryFolder = "tilemat"
	// placeholder is the one committed file of the site.
	placeholder = "placeholder.txt"
)

// buildSite makes web/site from web/playground: main.ts and each *worker.ts are
// bundled, and the files of its static folder are copied.
func (p *project) buildSite(library tree) error {
	site, err := readTree(p.web("playground", "static"))
	if err != nil {
		return err
	}
	scripts, err := p.bundle(api.BuildOptions{
		EntryPoints:       []string{"playground/main.ts", "playground/*worker.ts"},
		Plugins:           []api.Plugin{externalLibrary()},
		MinifyWhitespace:  true,
		MinifyIdentifiers: true,
		MinifySyntax:      true,
	})
	if err != nil {
		return err
	}
	maps.Copy(site, scripts)
	for name, content := range library {
		site[path.Join(libraryFolder, name)] = content
	}

	old, err := readTree(p.web("site"))
	if err != nil {
		return err
	}
	if p.compress {
		if err := precompress(site, old); err != nil {
			return err
		}
	}
	if content, ok := old[placeholder]; ok {
		site[placeholder] = content
	}
	return site.write(p.web("site"))
}

var compressors = map[string]func(io.Writer) io.WriteCloser{
	".br": func(w io.Writer) io.WriteCloser {
		// The highest quality, 11, saves 4% more and takes four times as long.
		return brotli.NewWriterOptions(w, brotli.WriterOptions{Quality: 10, LGWin: 24})
	},
	".gz": func(w io.Writer) io.WriteCloser {
		z, _ := gzip.NewWriterLevel(w, gzip.BestCompression) // fails only on a bad level
		return z
	},
}

// precompress adds a .br and a .gz beside each file that gains from it. It
// reuses those of the old site where the file is the same.
func precompress(site, old tree) error {
	type job struct {
		name   string
		packed bytes.Buffer
		err    error
	}
	var jobs []*job
	var running sync.WaitGroup
	for name, content := range maps.Clone(site) {
		if !compressible(name) {
			continue
		}
		for suffix, newWriter := range compressors {
			if packed, ok := old[name+suffix]; ok && bytes.Equal(old[name], content) {
				site[name+suffix] = packed
				continue
			}
			j := &job{name: name + suffix}
			jobs = append(jobs, j)
			running.Go(func() {
				w := newWriter(&j.packed)
				_, err := w.Write(content)
				j.err = errors.Join(err, w.Close())
			})
		}
	}
	running.Wait()
	for _, j := range jobs {
		if j.err != nil {
			return j.err
		}
		site[j.name] = j.packed.Bytes()
	}
	return nil
}

func compressible(name string) bool {
	return slices.Contains(strings.Fields(".html .css .js .json .svg .wasm .csv .txt"), path.Ext(name))
}
