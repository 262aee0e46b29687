// Package drivertest is the conformance suite of the back-end contract, and what
// other suites need to run on every back end: the devices to test, and references
// on the host.
package drivertest
