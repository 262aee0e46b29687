package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
)

var testFiles = fstest.MapFS{
	"index.html":      {Data: []byte("page")},
	"placeholder.txt": {Data: []byte("placeholder")},
	"main.js":         {Data: []byte("script")},
	"sandbox.html":    {Data: []byte("frame")},
	"main.css":        {Data: []byte("style")},
	"data.bin":        {Data: []byte("<html>")},
	"lib/a.wasm":      {Data: []byte("plain")},
	"lib/a.wasm.br":   {Data: []byte("brotli")},
	"lib/a.wasm.gz":   {Data: []byte("gzip")},
}

// request asks the test site for target, with headers as name and value in turn.
func request(t *testing.T, method, target string, headers ...string) *httptest.ResponseRecorder {
	t.Helper()
	s, err := loadSite(testFiles)
	if err != nil {
		t.Fatal(err)
	}
	r := httptest.NewRequestWithContext(t.Context(), method, target, nil)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Add(headers[i], headers[i+1])
	}
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w
}

func TestFilesHaveTheirTypeAndPolicy(t *testing.T) {
	for target, want := range map[string]string{
		"/": "text/html", "/?x=1": "text/html", "/main.js": "text/javascript", "/main.css": "text/css",
		"/lib/a.wasm": "application/wasm", "/data.bin": "application/octet-stream",
	} {
		w := request(t, http.MethodGet, target)
		h := w.Header()
		if w.Code != http.StatusOK || !strings.HasPrefix(h.Get("Content-Type"), want) {
			t.Errorf("%s: %d %s, want %s", target, w.Code, h.Get("Content-Type"), want)
		}
		if h.Get("Cross-Origin-Opener-Policy") != "same-origin" || h.Get("Cross-Origin-Embedder-Policy") != "require-corp" ||
			!strings.Contains(h.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s: headers %v lack isolation or a policy", target, h)
		}
	}
}

func TestEncodingFollowsTheClient(t *testing.T) {
	bodies := map[string]string{"": "plain", "br": "brotli", "gzip": "gzip"}
	for accept, want := range map[string]string{
		"": "", "identity": "", "gzip": "gzip", "gzip, deflate, br, zstd": "br", "BR": "br", "*": "br",
		"br;q=0, gzip": "gzip", "br; q=0.1, gzip;q=0.9": "gzip", "*, br;q=0": "gzip", "br;q=x": "", "brotli": "",
	} {
		w := request(t, http.MethodGet, "/lib/a.wasm", "Accept-Encoding", accept)
		if got := w.Header().Get("Content-Encoding"); got != want || w.Body.String() != bodies[want] {
			t.Errorf("Accept-Encoding %q: got %q holding %q, want %q", accept, got, w.Body, want)
		}
		if w.Header().Get("Vary") != "Accept-Encoding" {
			t.Errorf("Accept-Encoding %q: no Vary", accept)
		}
	}
}

func TestETagBelongsToOneEncoding(t *testing.T) {
	etag := request(t, http.MethodGet, "/lib/a.wasm", "Accept-Encoding", "br").Header().Get("ETag")
	for accept, want := range map[string]int{"br": http.StatusNotModified, "gzip": http.StatusOK} {
		if w := request(t, http.MethodGet, "/lib/a.wasm", "Accept-Encoding", accept, "If-None-Match", etag); w.Code != want {
			t.Errorf("%s: status %d, want %d", accept, w.Code, want)
		}
	}
}

func TestNothingButTheSiteIsServed(t *testing.T) {
	for _, target := range []string{"/lib", "/lib/", "/placeholder.txt", "/lib/a.wasm.br", "/../main.go", "/%2e%2e/go.mod", "/nope"} {
		if w := request(t, http.MethodGet, target); w.Code != http.StatusNotFound {
			t.Errorf("%s: status %d, want 404", target, w.Code)
		}
	}
	if w := request(t, http.MethodPost, "/"); w.Code != http.StatusMethodNotAllowed {
		t.Errorf("POST: status %d, want 405", w.Code)
	}
	if w := request(t, http.MethodHead, "/"); w.Code != http.StatusOK || w.Body.Len() != 0 {
		t.Errorf("HEAD: status %d with %d bytes", w.Code, w.Body.Len())
	}
}

func TestOnlyTheSiteMayFrameTheSandbox(t *testing.T) {
	const want = "sandbox allow-scripts; frame-ancestors 'self'"
	if got := request(t, http.MethodGet, "/sandbox.html").Header().Get("Content-Security-Policy"); got != want {
		t.Errorf("policy = %q, want %q", got, want)
	}
}
