package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"conform/harness"
	"conform/harness/catalog"
	"conform/harness/check"
	"conform/harness/execute"
	"conform/results"
)

func runCommand(cases *catalog.Catalog) *cobra.Command {
	var config harness.Config
	var tierName string
	var trace bool
	cmd := &cobra.Command{
		Use: "run [PATTERN...]", Short: "Run cases on a device",
		RunE: func(cmd *cobra.Command, patterns []string) (err error) {
			if config.Tier, err = check.ParseTier(tierName); err != nil {
				return err
			}
			selected, err := cases.Select(patterns, config.Tier)
			if err != nil {
				return err
			}
			if trace {
				config.Trace = os.Stderr
			}
			start := time.Now()
			pool, err := harness.Start(cmd.Context(), config)
			if err != nil {
				return err
			}
			defer pool.Close()
			counts, lanes := map[results.Status]int{}, uint64(0)
			err = pool.Run(cmd.Context(), selected, func(o results.Outcome) error {
				counts[o.Status]++
				lanes += o.Lanes
				if o.Status != results.Pass && o.Status != results.Skip || len(o.Notes) > 0 {
					fmt.Printf("%s,%s  %s  wrong %d/%d %q %q batch=%d %s\n", o.Name, o.Status, o.Expression, o.Wrong, o.Lanes, o.Traits, o.Notes, len(o.Batch), o.Message)
					for _, m := range o.Mismatches[:min(2, len(o.Mismatches))] {
						fmt.Printf("    lane %d: %s: want %s, got %s\n", m.Lane, m.Operands, m.Want, m.Got)
					}
				}
				return nil
			})
			times := pool.Times()
			fmt.Printf("%s: %v, %d lanes, %v (workers: compiler %v, device %v + %v, host %v)\n", pool.Env.Device.Name, counts, lanes,
				time.Since(start), times[execute.Building], times[execute.Running], times[execute.Helping], times[execute.Host])
			if err == nil && counts[results.Pass]+counts[results.Skip]+counts[results.Warn] < len(selected) {
				return errGateFailed
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&tierName, "tier", "quick", "quick, full or exhaustive")
	flags.StringVar(&config.Device, "device", "", "index, type or part of a name")
	flags.Uint64Var(&config.Seed, "seed", 1, "seed of the random inputs")
	flags.IntVar(&config.Jobs, "jobs", 0, "number of workers")
	flags.DurationVar(&config.Timeout, "timeout", harness.DefaultTimeout, "limit for one build or launch")
	flags.StringVar(&config.BuildOptions, "build-options", "", "options for the OpenCL C compiler")
	flags.BoolVar(&trace, "trace", false, "print each OpenCL call")
	return cmd
}
