package main

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// lines receives what the server logs.
type lines chan string

func (l lines) Write(p []byte) (int, error) {
	select {
	case l <- string(p):
	default:
	}
	return len(p), nil
}

// start runs a server on a free port and returns its URL. When the test ends,
// the server must shut down without an error.
func start(t *testing.T, c config) string {
	t.Helper()
	c.addr = "127.0.0.1:0"
	ctx, stop := context.WithCancel(t.Context())
	logged, done := make(lines, 1), make(chan error, 1)
	go func() { done <- serve(ctx, c, testFiles, logged) }()
	t.Cleanup(func() {
		stop()
		if err := <-done; err != nil {
			t.Errorf("serve: %v", err)
		}
	})
	select {
	case line := <-logged:
		return strings.TrimSpace(strings.TrimPrefix(line, "Serving the playground at "))
	case err := <-done:
		done <- nil
		t.Fatalf("the server did not start: %v", err)
		return ""
	}
}

func checkPage(t *testing.T, client *http.Client, url string) {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	response, err := client.Do(r)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body, err := io.ReadAll(response.Body); err != nil || string(body) != "page" {
		t.Errorf("%s gave %q, %v", url, body, err)
	}
}

func TestServesHTTP(t *testing.T) {
	checkPage(t, http.DefaultClient, start(t, config{}))
}

func TestServesHTTPS(t *testing.T) {
	// Package httptest has a certificate for 127.0.0.1, and a client that trusts it.
	donor := httptest.NewTLSServer(nil)
	defer donor.Close()
	certificate := donor.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	save := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		if err := os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	url := start(t, config{certFile: save("CERTIFICATE", certificate.Certificate[0]), keyFile: save("PRIVATE KEY", key)})
	if !strings.HasPrefix(url, "https://") {
		t.Fatalf("the server announced %s", url)
	}
	checkPage(t, donor.Client(), url)
}

func TestFailuresNameTheCure(t *testing.T) {
	taken := strings.Trim(strings.TrimPrefix(start(t, config{}), "http://"), "/")
	for _, c := range []struct {
		config config
		files  fstest.MapFS
		want   string
	}{
		{config{addr: taken}, testFiles, "choose another port with --addr"},
		{config{addr: "8080"}, testFiles, "host:port"},
		{config{certFile: "a.pem"}, testFiles, "both --tls-cert and --tls-key"},
		{config{certFile: "absent.pem", keyFile: "absent.pem"}, testFiles, "absent.pem"},
		{config{}, fstest.MapFS{"placeholder.txt": {}}, "make build"},
	} {
		if err := serve(t.Context(), c.config, c.files, io.Discard); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want a mention of %q", c.config, err, c.want)
		}
	}
}
