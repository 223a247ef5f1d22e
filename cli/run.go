package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"conform/harness"
	"conform/harness/catalog"
	"conform/harness/check"
	"conform/harness/shard"
	"conform/results"
	"conform/results/gate"
	"conform/results/record"
	"conform/results/report"
)

type runFlags struct {
	sessionFlags
	skips []string
	shard string
}

func runCommand(cases *catalog.Catalog) *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use: "run [PATTERN...]", Short: "Run cases on a device",
		Long: "Run cases on a device, and judge the results against the baseline.\n\n" + patternHelp +
			"\n\nExit status: 0, the gate passed; 1, it failed; 2, no verdict.",
		Example: `  conform run integer_ops/mad_sat
  conform run 'conversions/*_sat*/double' --tier exhaustive --device gpu
  conform run --baseline ci/baselines --skips ci/skips.txt --output results
  conform run --tier full --shard 2/7 --resume --output shard-2`,
		ValidArgsFunction: completeNames(cases),
		RunE:              func(cmd *cobra.Command, patterns []string) error { return f.run(cmd, cases, patterns) },
	}
	f.register(cmd)
	registerTier(cmd, &f.Tier)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.skips, "skips", nil, "`FILE` of regular expressions for cases not to run (repeatable)")
	flags.StringVar(&f.shard, "shard", "", "run only part `K/N`, from 1; auto or auto/N asks the scheduler")
	flags.BoolVar(&f.resume, "resume", false, "finish the run in --output, or start it if there is none")
	offer(cmd, "shard", "auto")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, cases *catalog.Catalog, patterns []string) (err error) {
	if f.resume && f.output == "" {
		return errors.New("--resume needs --output, the folder of the run to finish")
	}
	var part record.Shard
	if f.shard != "" {
		if part, err = shard.Parse(f.shard); err != nil {
			return err
		}
	}
	selected, err := cases.Select(patterns, f.Tier)
	if err != nil {
		return err
	}
	skipList, err := gate.LoadSkips(f.skips)
	if err != nil {
		return err
	}
	skips, err := gate.Compile(skipList)
	if err != nil {
		return err
	}
	s, err := f.open(cmd, cases)
	if err != nil {
		return err
	}
	defer s.close()

	s.header.Settings.Patterns, s.header.Settings.Skips = patterns, skipList
	s.header.Selection, s.header.Shard = record.Select(namesOf(selected)), part
	work := estimate(selected, s.pool.Env, skips)
	if part.Count > 1 {
		selected, s.othersRun = work.keep(selected, part)
	}
	if err := s.begin(namesOf(selected)); err != nil {
		return err
	}
	return s.finish(s.runAll(selected, skips, work))
}

// runAll gives an outcome to each case that has none yet.
func (s *session) runAll(selected []check.Case, skips gate.Patterns, work workload) error {
	h, total := &s.header, len(selected)
	selected = slices.DeleteFunc(selected, func(c check.Case) bool { return s.log.Done(c.Name) })
	amount := report.Count(total, "case")
	if len(selected) < total {
		amount = fmt.Sprintf("the last %s of %s", report.Number(len(selected)), amount)
	}
	say(s.cmd.ErrOrStderr(), "Running %s on %s (%s %s) with %s", amount, h.Device.Name, h.Device.Platform, h.Device.Driver, report.Count(s.pool.Jobs(), "worker"))

	shown := startProgress(s.cmd.ErrOrStderr(), bool(s.flags.trace), len(selected), work.total(selected))
	defer shown.stop()
	add := func(o results.Outcome) error {
		if err := s.log.Add(o); err != nil {
			return err
		}
		shown.add(&o, s.judge(&o), work[o.Name])
		return nil
	}
	remaining := selected[:0]
	for _, c := range selected {
		if by := skips.Match(c.Name); by == nil {
			remaining = append(remaining, c)
		} else if err := add(gate.Skipped(c.Name, by)); err != nil {
			return err
		}
	}
	return s.pool.Run(s.cmd.Context(), remaining, add)
}

func namesOf(cases []check.Case) []string {
	names := make([]string, len(cases))
	for i := range cases {
		names[i] = cases[i].Name
	}
	return names
}

// workload holds the estimated cost of each case that will reach the device.
type workload map[string]uint64

func estimate(cases []check.Case, env *check.Env, skips gate.Patterns) workload {
	const resolution = 1024 // keeps the fractions of a cost
	work := make(workload, len(cases))
	for i := range cases {
		if c := &cases[i]; c.Missing(env.Device) == "" && skips.Match(c.Name) == nil {
			work[c.Name] = uint64(harness.Cost(c, env.Tier) * resolution)
		}
	}
	return work
}

func (w workload) total(cases []check.Case) (sum uint64) {
	for i := range cases {
		sum += w[cases[i].Name]
	}
	return sum
}

// keep returns the cases of one shard, and whether the others have any work.
func (w workload) keep(cases []check.Case, part record.Shard) (mine []check.Case, others bool) {
	items := make([]shard.Item, len(cases))
	for i, c := range cases {
		// An operation at one element type shares its inputs and its library code.
		name := results.ParseName(c.Name)
		items[i] = shard.Item{Name: c.Name, Group: name.Suite + "/" + name.Operation + "/" + name.Element(), Cost: w[c.Name]}
	}
	for i, index := range shard.Assign(items, part.Count) {
		if index == part.Index {
			mine = append(mine, cases[i])
		} else if items[i].Cost > 0 {
			others = true
		}
	}
	return mine, others
}
