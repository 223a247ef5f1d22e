package expressions_test

import (
	"io"
	"os"
	"regexp"
	"testing"

	"conform/backend"
	"conform/cl"
	"conform/harness"
	"conform/harness/catalog"
	"conform/harness/worker"
	"conform/internal/testenv"
	"conform/results"
	"conform/suites"
)

func TestMain(m *testing.M) {
	worker.ServeIfAsked(suites.All(), plantedDriver{})
	os.Exit(m.Run())
}

// The variables that tell a worker what to replace in each program, and with what.
const (
	patternVariable     = "CONFORM_TEST_PATTERN"
	replacementVariable = "CONFORM_TEST_REPLACEMENT"
)

// plantedDriver is the system's OpenCL behind a front end that miscompiles
// whatever source matches a regular expression.
type plantedDriver struct{ cl.Driver }

func (d plantedDriver) Open(platform, device int, trace io.Writer) (backend.Device, error) {
	opened, err := d.Driver.Open(platform, device, trace)
	return plantedDevice{opened}, err
}

type plantedDevice struct{ backend.Device }

func (d plantedDevice) Build(source, options string) (backend.Program, error) {
	if pattern := os.Getenv(patternVariable); pattern != "" {
		source = miscompiledFunctions + regexp.MustCompile(pattern).ReplaceAllString(source, os.Getenv(replacementVariable))
	}
	return d.Device.Build(source, options)
}

// plant starts a worker whose compiler has a fault, or none if the pattern is empty.
func plant(tb testing.TB, pattern, replacement string) *harness.Pool {
	tb.Helper()
	tb.Setenv(patternVariable, pattern)
	tb.Setenv(replacementVariable, replacement)
	pool, err := harness.Start(tb.Context(), harness.Config{Jobs: 1, Seed: 1})
	testenv.Need(tb, "an OpenCL device", err)
	tb.Cleanup(pool.Close)
	return pool
}

var cases = catalog.New(suites.All())

// statuses runs the named cases of the quick tier.
func statuses(tb testing.TB, pool *harness.Pool, names ...string) map[string]results.Status {
	tb.Helper()
	selected, err := cases.Select(names, pool.Env.Tier)
	if err != nil {
		tb.Fatal(err)
	}
	got := map[string]results.Status{}
	err = pool.Run(tb.Context(), selected, func(o results.Outcome) error {
		if got[o.Name] = o.Status; o.Status == results.Fail && o.Wrong == 0 {
			tb.Errorf("%s failed without a wrong lane: %s", o.Name, o.Message)
		}
		return nil
	})
	if err != nil {
		tb.Fatal(err)
	}
	return got
}
