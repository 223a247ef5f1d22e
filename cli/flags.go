package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"conform/harness"
	"conform/harness/catalog"
	"conform/harness/check"
	"conform/results/gate"
	"conform/results/record"
)

// maxJobs keeps a slip of the finger from starting thousands of compilers.
const maxJobs = 1024

type tierFlag struct{ *check.Tier }

func (tierFlag) Type() string { return "TIER" }

func (f tierFlag) Set(name string) (err error) {
	*f.Tier, err = check.ParseTier(name)
	return err
}

func registerTier(cmd *cobra.Command, tier *check.Tier) {
	cmd.Flags().Var(tierFlag{tier}, "tier", "how many inputs: quick, full or exhaustive")
	offer(cmd, "tier", "quick", "full", "exhaustive")
}

// offer gives a flag its values in shell completion.
func offer(cmd *cobra.Command, flag string, values ...string) {
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// refuseEmpty refuses flags that were given no value, as by an unset shell
// variable, where carrying on with the default would lose results or test the
// wrong thing.
func refuseEmpty(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	return nil
}

type traceFlag bool

func (f *traceFlag) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar((*bool)(f), "trace", false, "print each OpenCL call to the standard error")
}

func (f *traceFlag) writer() io.Writer {
	if *f {
		return os.Stderr
	}
	return nil
}

// deviceFlags say where cases run, and how. The tier is registered apart.
type deviceFlags struct {
	harness.Config
	trace traceFlag
}

func (f *deviceFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Device, "device", "", "the device, by `SELECTOR`: index, type or part of a name (default: a GPU if there is one)")
	flags.Uint64Var(&f.Seed, "seed", 1, "seed `N` of the random inputs")
	flags.IntVarP(&f.Jobs, "jobs", "j", 0, "run `N` workers (default: as many as cores and memory allow)")
	flags.DurationVar(&f.Timeout, "timeout", harness.DefaultTimeout, "the longest `DURATION` of one build or launch")
	flags.StringVar(&f.BuildOptions, "build-options", "", "`OPTIONS` for the OpenCL C compiler")
	f.trace.register(cmd)
	offer(cmd, "device", "gpu", "cpu", "accelerator")
}

// start checks the flags and chooses the device.
func (f *deviceFlags) start(cmd *cobra.Command) (*harness.Pool, error) {
	switch err := refuseEmpty(cmd, "device", "output", "shard"); {
	case err != nil:
		return nil, err
	case f.Jobs < 0 || f.Jobs > maxJobs:
		return nil, fmt.Errorf("--jobs must be from 1 to %d, or 0 for the default", maxJobs)
	case f.Timeout <= 0:
		return nil, errors.New("--timeout must be positive, such as 30s or 5m")
	}
	f.Trace = f.trace.writer()
	return harness.Start(cmd.Context(), f.Config)
}

// gateFlags name the files that say which failures to tolerate.
type gateFlags struct{ baselines, flakes []string }

func (f *gateFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.baselines, "baseline", nil, "`FILE` of expected failures, or a folder of *-fails.txt (repeatable)")
	flags.StringArrayVar(&f.flakes, "flakes", nil, "`FILE` of regular expressions for cases that may fail (repeatable)")
}

func (f *gateFlags) given() bool { return len(f.baselines)+len(f.flakes) > 0 }

// load reads the files, and returns the function that puts them in place of a
// run's own baseline, its flakes, both or neither.
func (f *gateFlags) load(cases *catalog.Catalog) (func(*record.Expectations), error) {
	loaded, err := gate.Load(f.baselines, f.flakes, func(name string) bool {
		_, err := cases.Find(name)
		return err == nil
	})
	return func(expected *record.Expectations) {
		if len(f.baselines) > 0 {
			expected.Baseline, expected.Unknown = loaded.Baseline, loaded.Unknown
		}
		if len(f.flakes) > 0 {
			expected.Flakes = loaded.Flakes
		}
	}, err
}
