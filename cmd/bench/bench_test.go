//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"conform/backend/mock"
	"conform/cli"
	"conform/harness/catalog"
	"conform/harness/check"
	"conform/suites"
)

// asConform makes the test binary stand in for the program that is timed.
const asConform = "BENCH_TEST_AS_CONFORM"

func TestMain(m *testing.M) {
	mock.ServeIfAsked(suites.All())
	if os.Getenv(asConform) != "" {
		cli.Main(suites.All()...)
	}
	os.Exit(m.Run())
}

func TestEveryRowSelectsCases(t *testing.T) {
	cases := catalog.New(suites.All())
	for _, r := range allRows() {
		selected, err := cases.Select(r.cases[2:], check.Full)
		if err != nil {
			t.Errorf("%s: %v", r.name, err)
		}
		skips := regexp.MustCompile(r.skips)
		if !slices.ContainsFunc(selected, func(c check.Case) bool { return skips.MatchString(c.Name) }) {
			t.Errorf("%s: %q matches none of its cases", r.name, r.skips)
		}
	}
}

func TestBothProgramsMustFinishOnTheDevice(t *testing.T) {
	mock.Use(t, mock.Script{})
	t.Setenv(asConform, "1")
	device := mock.Device()
	banner := func(name string) string {
		return fmt.Sprintf("echo 'Compute Device Name = %s, Compute Device Vendor = x, Compute Device Version = %s, CL C Version = x'\n", name, device.VersionText)
	}
	const end = "echo 'PASSED 9 of 9 tests.'"
	for _, c := range []struct{ name, script, want string }{
		{"finished", banner(device.Name) + end, `(?s)vectors +cold +[\d.]+ s +[\d.]+ s +[\d.]+x +[\d,]+\nvectors +warm`},
		{"too slow", banner(device.Name) + "exec sleep 60", `vectors +cold +>[\d.]+ s +[\d.]+ s +>.*\n <nil>$`},
		{"another device", banner("Other") + end, "the CTS ran on Other"},
		{"no device named", end, "the CTS did not name its device"},
		{"crashed", banner(device.Name) + "exit 139", "the CTS did not finish"},
	} {
		t.Run(c.name, func(t *testing.T) {
			build := t.TempDir()
			if err := os.WriteFile(filepath.Join(build, "test_vectors"), []byte("#!/bin/sh\n"+c.script), 0o700); err != nil {
				t.Fatal(err)
			}
			args := []string{"-cts", build, "-conform", os.Args[0]}
			if c.name == "too slow" {
				args = append(args, "-limit", "1s")
			}
			var out strings.Builder
			err := run(t.Context(), args, &out)
			if got := fmt.Sprint(&out, err); !regexp.MustCompile(c.want).MatchString(got) {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
