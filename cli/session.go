package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"conform/harness"
	"conform/harness/catalog"
	"conform/harness/execute"
	"conform/results"
	"conform/results/gate"
	"conform/results/record"
	"conform/results/report"
)

// sessionFlags are shared by the commands that run cases and give a verdict.
type sessionFlags struct {
	deviceFlags
	gate   gateFlags
	output string
	resume bool
}

func (f *sessionFlags) register(cmd *cobra.Command) {
	f.deviceFlags.register(cmd)
	f.gate.register(cmd)
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "new or empty `DIR` for the record, reports and reproducers")
}

// session is one command's use of a device and of an output folder. Its life
// is open, begin, log.Add for each outcome, finish and close.
type session struct {
	cmd   *cobra.Command
	flags *sessionFlags
	cases *catalog.Catalog
	pool  *harness.Pool
	// header may be completed between open and begin.
	header record.Header
	// judge gives an outcome its status under the baseline and the flakes.
	judge  func(*results.Outcome) results.Status
	folder *record.Folder // nil without --output
	log    *record.Log
	// othersRun says that another shard has cases for this device.
	othersRun bool
}

// open reads the gate's files and chooses the device.
func (f *sessionFlags) open(cmd *cobra.Command, cases *catalog.Catalog) (*session, error) {
	s := &session{cmd: cmd, flags: f, cases: cases, header: record.Header{
		Version: conformVersion(), Started: time.Now().UTC().Truncate(time.Second),
		Settings: record.Settings{Tier: f.Tier.String(), Seed: f.Seed, BuildOptions: f.BuildOptions, Timeout: f.Timeout.String()},
	}}
	amend, err := f.gate.load(cases)
	if err != nil {
		return nil, err
	}
	amend(&s.header.Expected)
	if s.judge, err = gate.NewJudge(s.header.Expected); err != nil {
		return nil, err
	}
	if s.pool, err = f.start(cmd); err != nil {
		return nil, err
	}
	s.header.Device = describe(s.pool.Env.Device, f.Device)
	return s, nil
}

// begin starts the record with the named cases, or resumes it.
func (s *session) begin(names []string) (err error) {
	if s.flags.output != "" {
		if s.folder, err = record.Claim(s.flags.output, s.flags.resume); err != nil {
			return err
		}
	}
	s.log, err = record.Start(s.folder, s.header, names)
	return err
}

// finish reports what has been recorded, and returns the verdict. stopped is
// why the run ended early, if it did.
func (s *session) finish(stopped error) error {
	r, err := s.judged()
	if err != nil {
		return err
	}
	r.Spare, r.Stopped = s.othersRun && r.Ran == 0, stopped != nil
	r.WorkerTime = workerTime(s.pool.Times())
	if stopped == nil {
		err = s.writeReproducers(r, s.cmd.ErrOrStderr())
	}
	s.pool.Close()
	if err = publish(s.cmd.OutOrStdout(), r, s.folder, err); stopped == nil {
		return err
	}
	if context.Cause(s.cmd.Context()) != nil {
		stopped = errors.New("interrupted")
	}
	return s.withAdvice(stopped)
}

// judged ends the record, and judges it.
func (s *session) judged() (*report.Report, error) {
	run, err := s.log.Close()
	if err != nil {
		return nil, s.withAdvice(err)
	}
	return report.New(run)
}

func (s *session) withAdvice(err error) error {
	if s.folder == nil || s.cmd.Flags().Lookup("resume") == nil {
		return err
	}
	return fmt.Errorf("%w\nThe finished cases are kept in %s; repeat the command with --resume to run the rest", err, s.folder.Path)
}

func (s *session) close() {
	s.pool.Close()
	if s.folder != nil {
		s.folder.Release()
	}
}

// say prints a line of progress. Losing one is no reason to stop a run.
func say(w io.Writer, format string, args ...any) {
	_, _ = io.WriteString(w, results.Printable(fmt.Sprintf(format, args...))+"\n")
}

// workerTime says what the workers spent their time on.
func workerTime(t execute.Times) string {
	compiler, device, host := t[execute.Building], t[execute.Running]+t[execute.Helping], t[execute.Host]
	total := compiler + device + host
	if total == 0 {
		return ""
	}
	share := func(d time.Duration) float64 { return 100 * d.Seconds() / total.Seconds() }
	return fmt.Sprintf("compiler %.0f%%, device %.0f%%, conform %.0f%%", share(compiler), share(device), share(host))
}
