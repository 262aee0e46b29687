// Package version names the release.
package version

// Number is the version of the Go module, the command line and the npm package.
// web/build refuses a package.json that gives another.
const Number = "0.2.0"
