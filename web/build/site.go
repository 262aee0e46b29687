package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/tilemat/tilemat/web/internal/docsite"
)

const (
	// libraryFolder is where the site keeps the package.
	libraryFolder = "tilemat"
	// placeholder is the one committed file of the site.
	placeholder = "placeholder.txt"
)

// buildSite makes web/site from the playground, the other pages and the package.
func (p *project) buildSite(ctx context.Context, library tree) error {
	notices := bundledPackages{}
	site, err := p.playground(p.hasNpm(), notices)
	if err != nil {
		return err
	}
	var declarations []docsite.Declaration
	if p.types {
		if declarations, err = p.describeAPI(ctx); err != nil {
			return err
		}
	}
	pages, err := p.pages(p.hasNpm(), notices, declarations)
	if err != nil {
		return err
	}
	maps.Copy(site, pages)
	if site["licences.txt"], err = p.licences(notices); err != nil {
		return err
	}
	for name, content := range library {
		site[path.Join(libraryFolder, name)] = content
	}

	old, err := readTree(p.web("site"))
	if err != nil {
		return err
	}
	if err := precompress(site, old, map[string]bool{".gz": p.compress, ".br": p.compress && p.brotli}); err != nil {
		return err
	}
	if content, ok := old[placeholder]; ok {
		site[placeholder] = content
	}
	return site.write(p.web("site"))
}

var compressors = map[string]func(w io.Writer, name string) io.WriteCloser{
	".br": func(w io.Writer, name string) io.WriteCloser {
		// The highest quality saves 4% more and takes four times as long, which only what every page loads repays.
		quality := brotli.BestCompression
		if path.Ext(name) == ".wasm" && path.Base(name) != mainModule {
			quality--
		}
		if path.Dir(name) == completionFolder {
			// For TypeScript's megabytes, the two highest qualities take many seconds.
			quality = brotli.BestCompression - 2
		}
		return brotli.NewWriterOptions(w, brotli.WriterOptions{Quality: quality, LGWin: 24})
	},
	".gz": func(w io.Writer, _ string) io.WriteCloser {
		z, _ := gzip.NewWriterLevel(w, gzip.BestCompression) // fails only on a bad level
		return z
	},
}

// precompress adds the wanted ones of .br and .gz beside each file that gains from it. Where
// the file is the same it keeps those of the old site, wanted or not, for the next full build.
func precompress(site, old tree, wanted map[string]bool) error {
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
			if !wanted[suffix] {
				continue
			}
			j := &job{name: name + suffix}
			jobs = append(jobs, j)
			running.Go(func() {
				w := newWriter(&j.packed, name)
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
