package main

import (
	"flag"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tilemat/tilemat/internal/testkit/released"
	"github.com/tilemat/tilemat/web"
)

func TestReleasedFlagsAndRoutes(t *testing.T) {
	var lines []string
	flags := flag.NewFlagSet("server", flag.ContinueOnError)
	new(config).defineFlags(flags)
	flags.VisitAll(func(f *flag.Flag) { lines = append(lines, fmt.Sprintf("--%s, default %q", f.Name, f.DefValue)) })

	files, err := web.Site()
	if err != nil {
		t.Fatal(err)
	}
	handler, err := loadSite(files)
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	for _, path := range append(slices.Collect(maps.Keys(handler)), "/") {
		// Users link to the pages and import the library. The other files are the page's own affair.
		if path != "/" && !strings.HasSuffix(path, ".html") && !strings.HasPrefix(path, "/tilemat/") {
			continue
		}
		for _, method := range []string{http.MethodGet, http.MethodHead} {
			response := httptest.NewRecorder()
			handler.ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), method, path, nil))
			lines = append(lines, fmt.Sprintf("%s %s: %d %s", method, path, response.Code, response.Header().Get("Content-Type")))
		}
	}
	released.Check(t, "../../internal/testkit/released/server.txt", lines)
}
