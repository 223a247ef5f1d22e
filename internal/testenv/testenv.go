// Package testenv lets a test depend on something outside Go: a device, a
// library or a program. Where that is absent the test is skipped, except in
// CI, where it fails.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Need ends the test if err says that what it needs is not there.
func Need(tb testing.TB, what string, err error) {
	tb.Helper()
	switch {
	case err == nil:
	case os.Getenv("CI") != "":
		tb.Fatalf("CI must provide %s: %v", what, err)
	default:
		tb.Skipf("needs %s: %v", what, err)
	}
}

// Program returns the path of a program that the test needs.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	Need(tb, name, err)
	return path
}
