package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"conform/harness/catalog"
	"conform/harness/fuzz"
	"conform/results"
	"conform/results/report"
	"conform/suites/expressions"
)

const defaultFuzzDuration = time.Minute

type fuzzFlags struct {
	sessionFlags
	duration time.Duration
	count    int
}

func fuzzCommand(cases *catalog.Catalog) *cobra.Command {
	var f fuzzFlags
	cmd := &cobra.Command{
		Use: "fuzz", Short: "Look for compiler faults with random expressions", Args: takes(0, 0),
		Long: `Judge random integer expressions by the host references. Each failure is reduced
to a smallest expression and input, merged with its duplicates, and reported as
a case that "conform run" replays. The search steers around the faults that it
has found, and those in the baseline. Another --seed gives other expressions.

Exit status: 0, no new fault; 1, a new fault; 2, no verdict.`,
		Example: `  conform fuzz --duration 10m --seed 7 --output fuzzed
  conform fuzz --count 5000 --baseline ci/baselines`,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd, cases) },
	}
	f.register(cmd)
	cmd.Flags().DurationVar(&f.duration, "duration", 0, "start no expression after `DURATION` (default: 1m, or no limit with --count)")
	cmd.Flags().IntVar(&f.count, "count", 0, "stop after `N` expressions")
	return cmd
}

func (f *fuzzFlags) run(cmd *cobra.Command, cases *catalog.Catalog) error {
	switch {
	case cmd.Flags().Changed("duration") && f.duration <= 0:
		return errors.New("--duration must be positive, such as 30s or 10m")
	case cmd.Flags().Changed("count") && f.count <= 0:
		return errors.New("--count must be positive")
	case f.duration == 0 && f.count == 0:
		f.duration = defaultFuzzDuration
	}
	if _, err := cases.Find(fuzz.Simplest); err != nil {
		return errors.New("this program was built without the suite " + fuzz.SuiteName)
	}
	s, err := f.open(cmd, cases)
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.begin(nil); err != nil {
		return err
	}
	log, device := cmd.ErrOrStderr(), &s.header.Device
	say(log, "Fuzzing %s (%s %s) with %s", device.Name, device.Platform, device.Driver, report.Count(s.pool.Jobs(), "worker"))

	var shown time.Duration
	campaign := fuzz.Campaign{
		Catalogue: expressions.Catalogue(), Env: s.pool.Env, Workers: s.pool.Runners(),
		Baseline: s.header.Expected.Baseline, Count: f.count, Duration: f.duration,
		Record: func(o results.Outcome) error {
			if o.Status.Faulty() {
				say(log, "%s: %s", s.judge(&o), o.Name)
			}
			if err := s.log.Select([]string{o.Name}); err != nil {
				return err
			}
			return s.log.Add(o)
		},
		Progress: func(t fuzz.Tally) {
			if t.Elapsed-shown >= logEvery {
				shown = t.Elapsed
				say(log, "%s", describeTally(t))
			}
		},
	}
	tally, stopped := campaign.Run(cmd.Context())
	say(cmd.OutOrStdout(), "Judged %s", describeTally(tally))
	return s.finish(stopped)
}

func describeTally(t fuzz.Tally) string {
	text := fmt.Sprintf("%s in %v, %.0f a second: %s, %s", report.Count(t.Judged, "expression"), t.Elapsed.Round(time.Second),
		float64(t.Judged)/max(t.Elapsed, time.Millisecond).Seconds(), report.Count(t.Findings, "finding"), report.Count(t.Duplicates, "duplicate"))
	if t.Unreduced > 0 {
		text += ", " + report.Count(t.Unreduced, "failure") + " not reduced"
	}
	return text
}
