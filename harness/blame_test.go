package harness_test

import (
	"strings"
	"testing"
	"time"

	"conform/backend/mock"
	"conform/harness"
	"conform/results"
)

// brief is the timeout where a test waits for one. A sound step of the mock takes microseconds.
const brief = time.Second

func TestFaultCostsOnlyTheGuiltyCase(t *testing.T) {
	for _, c := range []struct {
		fault   mock.Fault
		status  results.Status
		message string
	}{
		{mock.Fault{Kind: mock.WrongLane, Lane: 3}, results.Fail, ""},
		{mock.Fault{Kind: mock.Unwritten, Lane: 3}, results.Fail, ""},
		{mock.Fault{Kind: mock.Dropped}, results.Fail, ""},
		{mock.Fault{Kind: mock.Overrun}, results.Fail, "past the end"},
		{mock.Fault{Kind: mock.Underrun}, results.Fail, "before the start"},
		{mock.Fault{Kind: mock.SpoilInput}, results.Fail, "changed its input"},
		{mock.Fault{Kind: mock.Refuse}, results.Fail, "mock refuses"},
		{mock.Fault{Kind: mock.Crash}, results.Crash, "segmentation fault"},
		{mock.Fault{Kind: mock.Hang}, results.Timeout, "no progress"},
		{mock.Fault{Kind: mock.Refuse, At: mock.Build}, results.Fail, "error: mock refuses"},
		{mock.Fault{Kind: mock.RefuseMutely, At: mock.Build}, results.Fail, "mock: refused"},
		{mock.Fault{Kind: mock.Crash, At: mock.Build}, results.Crash, "segmentation fault"},
		{mock.Fault{Kind: mock.Hang, At: mock.Build}, results.Timeout, "no progress"},
		{mock.Fault{Kind: mock.Chatter}, results.Pass, ""},
	} {
		t.Run(string(c.fault.Kind)+" "+string(c.fault.At), func(t *testing.T) {
			guilty, config, patterns := tiny(8), harness.Config{}, []string{"tiny/add/0"}
			if c.fault.Kind == mock.Hang {
				config.Timeout, patterns = brief, []string{tiny(8), tiny(9)}
			}
			c.fault.Case = guilty
			driver := inject(t, c.fault)
			got := run(t, config, patterns...)
			got.expect(t, statuses{guilty: c.status})
			if o := got[guilty]; !strings.Contains(o.Message, c.message) || o.Batch != nil || driver.Strikes() == 0 {
				t.Errorf("after %d strikes got %+v, want no batch and a message with %q", driver.Strikes(), o, c.message)
			}
		})
	}
}
