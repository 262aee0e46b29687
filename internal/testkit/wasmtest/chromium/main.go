//go:build !js

// Chromium runs a GOOS=js program in headless Chromium, under the stock
// wasm_exec.js and with WebGPU on. It is made for go test:
//
//	go build -o bin/chromium-exec ./internal/testkit/wasmtest/chromium
//	GOOS=js GOARCH=wasm go test -exec $PWD/bin/chromium-exec ./...
//
// The program gets its arguments and the variables CI and TILEMAT_*; its output
// and exit code become this command's. The browser is $TILEMAT_CHROMIUM, or the
// first found on PATH. With -check, the command only looks for it.
package main

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

//go:embed page
var page embed.FS

func main() {
	code, err := run(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// ending is how the program ended.
type ending struct {
	code int
	err  error
}

func run(args []string) (code int, err error) {
	if len(args) == 0 {
		return 0, errors.New("usage: chromium-exec -check | PROGRAM.wasm [ARGUMENT...]")
	}
	path, err := findBrowser()
	if err != nil || args[0] == "-check" {
		return 0, err
	}
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return 0, fmt.Errorf("cannot find wasm_exec.js: %w", err)
	}
	support := filepath.Join(strings.TrimSpace(string(goroot)), "lib", "wasm", "wasm_exec.js")

	ended := make(chan ending, 1)
	end := func(e ending) {
		select {
		case ended <- e:
		default: // the first one counts
		}
	}
	// The random prefix keeps other users of the machine from the environment.
	prefix := "/" + rand.Text()
	server := httptest.NewServer(http.StripPrefix(prefix, routes(args, support, end)))
	defer server.Close()
	defer server.CloseClientConnections()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	defer stop()
	quit, err := startBrowser(path, server.URL+prefix+"/page/", func(err error) { end(ending{err: err}) })
	if err != nil {
		return 0, err
	}
	defer quit()
	select {
	case e := <-ended:
		return e.code, e.err
	case <-ctx.Done():
		return 0, errors.New("interrupted")
	}
}

func routes(args []string, support string, end func(ending)) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /page/", http.FileServerFS(page))
	mux.HandleFunc("GET /wasm_exec.js", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, support) })
	mux.HandleFunc("GET /program.wasm", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/wasm")
		http.ServeFile(w, r, args[0])
	})
	mux.HandleFunc("GET /process", func(w http.ResponseWriter, _ *http.Request) {
		if err := json.NewEncoder(w).Encode(map[string]any{"argv": args, "env": environment()}); err != nil {
			end(ending{err: err})
		}
	})
	for name, out := range map[string]io.Writer{"1": os.Stdout, "2": os.Stderr} {
		mux.HandleFunc("POST /write/"+name, func(_ http.ResponseWriter, r *http.Request) {
			if _, err := io.Copy(out, r.Body); err != nil {
				end(ending{err: err})
			}
		})
	}
	mux.HandleFunc("POST /exit/{code}", func(_ http.ResponseWriter, r *http.Request) {
		code, err := strconv.Atoi(r.PathValue("code"))
		end(ending{code, err})
	})
	// The page keeps this request open, so that its end tells of a crash.
	mux.HandleFunc("GET /alive", func(_ http.ResponseWriter, r *http.Request) {
		<-r.Context().Done()
		end(ending{err: errors.New("the page crashed")})
	})
	return mux
}

func environment() map[string]string {
	passed := map[string]string{}
	for _, pair := range os.Environ() {
		if name, value, _ := strings.Cut(pair, "="); name == "CI" || strings.HasPrefix(name, "TILEMAT_") {
			passed[name] = value
		}
	}
	return passed
}
