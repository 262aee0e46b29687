// Command server serves the tilemat playground from files built into it.
//
//	server [--addr localhost:8080] [--tls-cert FILE --tls-key FILE]
package main

import (
	"context"
	"crypto/tls"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/tilemat/tilemat/web"
)

// shutdownGrace is how long downloads may go on after a signal to stop.
const shutdownGrace = 5 * time.Second

type config struct {
	addr, certFile, keyFile string
}

func (c *config) defineFlags(flags *flag.FlagSet) {
	flags.StringVar(&c.addr, "addr", "localhost:8080", "the `host:port` to listen on")
	flags.StringVar(&c.certFile, "tls-cert", "", "serve HTTPS with the certificate in this PEM `file`")
	flags.StringVar(&c.keyFile, "tls-key", "", "the PEM `file` of the certificate's key")
}

func main() {
	var c config
	c.defineFlags(flag.CommandLine)
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "server: unexpected argument %q\n", flag.Arg(0))
		flag.Usage()
		os.Exit(2)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	files, err := web.Site()
	if err == nil {
		err = serve(ctx, c, files, os.Stderr)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "server:", err)
		os.Exit(1)
	}
}

// serve runs the server until ctx ends.
func serve(ctx context.Context, c config, files fs.FS, messages io.Writer) error {
	handler, err := loadSite(files)
	if err != nil {
		return err
	}
	tlsConfig, err := c.loadCertificate()
	if err != nil {
		return err
	}
	listener, err := listen(ctx, c.addr)
	if err != nil {
		return err
	}
	logger := log.New(messages, "", 0)
	server := &http.Server{
		Handler:           handler,
		TLSConfig:         tlsConfig,
		ErrorLog:          logger,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      5 * time.Minute, // the wasm file, on a slow line
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
	}
	announce(logger, listener.Addr(), tlsConfig != nil)

	failed := make(chan error, 1)
	go func() {
		if tlsConfig != nil {
			failed <- server.ServeTLS(listener, "", "")
		} else {
			failed <- server.Serve(listener)
		}
	}()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

// loadCertificate returns nil when the server is to speak plain HTTP.
func (c config) loadCertificate() (*tls.Config, error) {
	if c.certFile == "" && c.keyFile == "" {
		return nil, nil
	}
	if c.certFile == "" || c.keyFile == "" {
		return nil, errors.New("HTTPS needs both --tls-cert and --tls-key")
	}
	certificate, err := tls.LoadX509KeyPair(c.certFile, c.keyFile)
	if err != nil {
		return nil, fmt.Errorf("cannot load the certificate: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}, nil
}

func listen(ctx context.Context, addr string) (net.Listener, error) {
	// Windows has a number of its own for EADDRINUSE.
	const windowsAddrInUse = syscall.Errno(10048)

	if _, _, err := net.SplitHostPort(addr); err != nil {
		return nil, fmt.Errorf("--addr must be host:port, such as localhost:8080, not %q", addr)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, windowsAddrInUse) {
		return nil, fmt.Errorf("%s is in use by another program: stop it, or choose another port with --addr", addr)
	}
	return listener, err
}

func announce(logger *log.Logger, addr net.Addr, secure bool) {
	scheme := "http"
	if secure {
		scheme = "https"
	}
	logger.Printf("Serving the playground at %s://%s/", scheme, addr)
	if tcp, ok := addr.(*net.TCPAddr); ok && !secure && !tcp.IP.IsLoopback() {
		logger.Print("Browsers on other machines offer WebGPU only over HTTPS: see --tls-cert.")
	}
}
