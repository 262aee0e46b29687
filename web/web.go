// Package web holds the built playground, for cmd/server. It is not for direct use.
package web

import (
	"embed"
	"io/fs"
)

//go:generate go run ./generate

//go:embed site
var embedded embed.FS

// Site returns the files of the static site. It has no index.html until
// `make build` has run.
func Site() (fs.FS, error) { return fs.Sub(embedded, "site") }
