package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"
)

// contentSecurityPolicy keeps the page to the site's own files. The editor
// needs inline styles.
const contentSecurityPolicy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; " +
	"style-src 'self' 'unsafe-inline'; img-src 'self' data:; connect-src 'self'; worker-src 'self'; " +
	"frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// sandboxPolicy is for the frame that runs programs. The frame states its own
// policy, which allows no request; this adds what only a header can say.
const sandboxPolicy = "sandbox allow-scripts; frame-ancestors 'self'"

var everyResponse = map[string]string{
	"Content-Security-Policy": contentSecurityPolicy,
	// Cross-origin isolation gives the page precise timers.
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Embedder-Policy": "require-corp",
	"Cross-Origin-Resource-Policy": "same-origin",
	"X-Content-Type-Options":       "nosniff",
	"Referrer-Policy":              "no-referrer",
	// File names carry no version, so a browser must check its copy each time.
	"Cache-Control": "no-cache",
}

// contentTypes replaces package mime, whose answers depend on the system's settings.
var contentTypes = map[string]string{
	".css":  "text/css; charset=utf-8",
	".csv":  "text/csv; charset=utf-8",
	".html": "text/html; charset=utf-8",
	".ico":  "image/x-icon",
	".jpg":  "image/jpeg",
	".js":   "text/javascript; charset=utf-8",
	".json": "application/json",
	".png":  "image/png",
	".svg":  "image/svg+xml",
	".txt":  "text/plain; charset=utf-8",
	".wasm": "application/wasm",
}

// encodings lists the precompressed forms, smallest first.
var encodings = []struct{ name, suffix string }{{"br", ".br"}, {"gzip", ".gz"}}

// variant is a file in one encoding; "" is the plain one.
type variant struct {
	encoding, etag string
	content        []byte
}

// site serves a fixed set of files. It maps each URL path to its variants, the
// plain one last. No request reaches a file system.
type site map[string][]variant

func loadSite(files fs.FS) (site, error) {
	s := site{}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == "placeholder.txt" || isPrecompressed(name) {
			return err
		}
		add := func(encoding, file string) error {
			content, err := fs.ReadFile(files, file)
			if err == nil {
				sum := sha256.Sum256(content)
				s["/"+name] = append(s["/"+name], variant{encoding, fmt.Sprintf(`"%x"`, sum[:16]), content})
			}
			return err
		}
		for _, e := range encodings {
			if err := add(e.name, name+e.suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		return add("", name)
	})
	if err == nil && s["/index.html"] == nil {
		err = errors.New("this server was built without the site: run `make build`, then bin/server")
	}
	return s, err
}

func isPrecompressed(name string) bool {
	for _, e := range encodings {
		if strings.HasSuffix(name, e.suffix) {
			return true
		}
	}
	return false
}

func (s site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	for name, value := range everyResponse {
		header.Set(name, value)
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "only GET and HEAD are allowed", http.StatusMethodNotAllowed)
		return
	}
	name := r.URL.Path
	if strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	variants := s[name]
	if variants == nil {
		http.NotFound(w, r)
		return
	}

	if name == "/sandbox.html" {
		header.Set("Content-Security-Policy", sandboxPolicy)
	}

	v := choose(variants, strings.Join(r.Header.Values("Accept-Encoding"), ","))
	contentType, known := contentTypes[path.Ext(name)]
	if !known {
		contentType = "application/octet-stream"
	}
	header.Set("Content-Type", contentType)
	header.Set("Vary", "Accept-Encoding")
	header.Set("ETag", v.etag)
	if v.encoding != "" {
		header.Set("Content-Encoding", v.encoding)
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(v.content))
}

// choose returns the compressed variant that the client wants most, the smallest
// among equals, or else the plain one.
func choose(variants []variant, acceptEncoding string) variant {
	plain := len(variants) - 1
	best, bestQuality := variants[plain], 0.0
	for _, v := range variants[:plain] {
		if q := quality(acceptEncoding, v.encoding); q > bestQuality {
			best, bestQuality = v, q
		}
	}
	return best
}

// quality returns the weight that an Accept-Encoding header gives an encoding.
func quality(acceptEncoding, encoding string) float64 {
	wildcard := 0.0
	for item := range strings.SplitSeq(strings.ToLower(acceptEncoding), ",") {
		name, parameter, _ := strings.Cut(item, ";")
		q := 1.0
		if text, ok := strings.CutPrefix(strings.TrimSpace(parameter), "q="); ok {
			q, _ = strconv.ParseFloat(text, 64) // a malformed weight refuses
		}
		switch strings.TrimSpace(name) {
		case encoding:
			return q
		case "*":
			wildcard = q
		}
	}
	return wildcard
}
