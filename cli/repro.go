package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"conform/harness/catalog"
	"conform/repro"
	"conform/results"
	"conform/results/report"
)

const (
	// A run gives a quarter of its own time to cutting reproducers down, and at
	// least leastReducing. One that is asked for gets askedReducing.
	leastReducing = 20 * time.Second
	askedReducing = 30 * time.Minute
)

func reproCommand(cases *catalog.Catalog) *cobra.Command {
	var f sessionFlags
	var path string
	cmd := &cobra.Command{
		Use: "repro PATTERN...", Short: "Write one case as a C program", Args: takes(1, math.MaxInt),
		Long: `Run cases, and write one of them as a C program that needs only an OpenCL loader.

That case is the first argument, if it is a whole name, and else the example of
the first finding. The program holds the inputs that fail, or a sample if none does.`,
		Example: `  conform repro integer_ops/mad_sat/long/buffer --output repro.c
  cc repro.c -lOpenCL && ./a.out`,
		ValidArgsFunction: completeNames(cases),
		RunE: func(cmd *cobra.Command, patterns []string) error {
			if _, err := os.Lstat(path); err == nil {
				return fmt.Errorf("%s exists; remove it, or choose another --output", path)
			}
			text, err := f.reproduce(cmd, cases, patterns)
			if err != nil {
				return err
			}
			if path != "" {
				return os.WriteFile(path, text, 0o666)
			}
			_, err = cmd.OutOrStdout().Write(text)
			return err
		},
	}
	f.deviceFlags.register(cmd)
	registerTier(cmd, &f.Tier)
	cmd.Flags().StringVarP(&path, "output", "o", "", "new `FILE` for the program (default: the standard output)")
	return cmd
}

func (f *sessionFlags) reproduce(cmd *cobra.Command, cases *catalog.Catalog, patterns []string) ([]byte, error) {
	selected, err := cases.Select(patterns, f.Tier)
	if err != nil {
		return nil, err
	}
	s, err := f.open(cmd, cases)
	if err != nil {
		return nil, err
	}
	defer s.close()
	if err := s.begin(namesOf(selected)); err != nil {
		return nil, err
	}
	if err := s.runAll(selected, nil, estimate(selected, s.pool.Env, nil)); err != nil {
		return nil, err
	}
	r, err := s.judged()
	if err != nil {
		return nil, err
	}
	o := r.Find(patterns[0])
	if o == nil && len(r.Findings) > 0 {
		o = r.Findings[0].Example
	}
	o = cmp.Or(o, &r.Outcomes[max(0, slices.IndexFunc(r.Outcomes, func(o results.Outcome) bool { return o.Status.Ran() }))])
	if !o.Status.Ran() {
		return nil, errors.New(o.Name + " cannot run here: " + o.Message)
	}
	say(cmd.ErrOrStderr(), "Writing %s, whose result is %s", o.Name, o.Status)
	return s.reducers(askedReducing)[0].Source(cmd.Context(), &r.Header, o)
}

// reducers returns one for each worker, which together ask the device for so long.
func (s *session) reducers(budget time.Duration) (all []*repro.Reducer) {
	for _, probe := range s.pool.Probes() {
		all = append(all, &repro.Reducer{Cases: s.cases, Env: s.pool.Env, Probe: probe, Deadline: time.Now().Add(budget)})
	}
	return all
}

// writeReproducers gives each finding a C file in the output folder.
func (s *session) writeReproducers(r *report.Report, log io.Writer) error {
	if s.folder == nil || len(r.Findings) == 0 {
		return nil
	}
	say(log, "Writing %s", report.Count(len(r.Findings), "reproducer"))
	reducers := s.reducers(max(leastReducing, time.Duration(r.Elapsed/4*float64(time.Second))))
	return repro.WriteAll(s.cmd.Context(), r, s.folder.Path, reducers, func(err error) { say(log, "%v", err) })
}
