// Package execute runs one batch of cases on a device: it builds their
// program, launches each case on its data, and has the outputs judged.
package execute

import (
	"slices"
	"time"

	"conform/backend"
	"conform/harness/check"
	"conform/harness/judge"
	"conform/kernels"
	"conform/results"
	"conform/typeinfo"
)

// Options narrows or tunes the run of one batch.
type Options struct {
	// Only, if set, lists the cases to run. The others are still compiled.
	Only []int
	// Place, if set, is the one block to run.
	Place *judge.Place
	// Excerpt, if set, replaces the data of the cases that run.
	Excerpt *check.Excerpt
	// Memory is how many bytes the device's buffers may take.
	Memory uint64
	// ReadBack keeps to the kernels under test, and reads every output back.
	ReadBack bool
	// Careful waits for each case before its digest kernel, so that trouble in either is told from the other's.
	Careful bool
}

// Runner runs batches on one device, one after another, reusing its memory.
type Runner struct {
	device    backend.Device
	env       *check.Env
	foresight *Foresight

	in      [check.MaxInputs]growing
	out     growing
	host    hostBlocks
	poison  []byte
	sweeper *sweeper

	options    Options
	supervisor Supervisor
	// later are the groups of the batch that have yet to run.
	later []*group

	stage Stage
	since time.Time
	times Times
}

// NewRunner returns a runner for the foresight's environment.
func NewRunner(device backend.Device, foresight *Foresight) *Runner {
	return &Runner{device: device, env: foresight.env, foresight: foresight}
}

// member is one case of the batch.
type member struct {
	kernels.Entry
	index      int
	name       string
	kernel     backend.Kernel
	groupLimit int
	tally      judge.Tally
}

// Run runs cases that have the same build options. With no cases, it runs
// a trivial kernel. An error other than a build's leaves the device in doubt.
func (r *Runner) Run(cases []check.Case, buildOptions string, options Options, supervisor Supervisor) (Times, error) {
	r.options, r.supervisor, r.stage, r.since, r.times = options, supervisor, Host, time.Now(), Times{}
	err := r.run(cases, buildOptions)
	r.foresight.forget()
	r.times[r.stage] += time.Since(r.since)
	return r.times, err
}

func (r *Runner) run(cases []check.Case, buildOptions string) error {
	start := time.Now()
	members := r.prepare(cases)
	if len(cases) == 0 {
		return r.runTrivial(buildOptions)
	}
	if len(members) == 0 {
		return nil
	}
	if r.sweeper != nil && !slices.ContainsFunc(cases, func(c check.Case) bool { return c.Lanes != nil }) {
		// Small tables need no large buffers, but the driver may need room for their private memory.
		r.sweeper.releaseBuffers()
	}
	program, err := r.build(members, r.env.Options(buildOptions), r.options.Excerpt == nil && isLong(cases, r.env.Tier))
	if err != nil {
		return err
	}
	building := time.Since(start).Seconds() / float64(len(members))
	if r.options.Only != nil {
		members = slices.DeleteFunc(members, func(m *member) bool { return !slices.Contains(r.options.Only, m.index) })
	}
	groups := groupsOf(members)
	for n, g := range groups {
		start, r.later = time.Now(), groups[n+1:]
		outcomes, err := r.runGroup(g)
		if err != nil {
			return err
		}
		if n == len(groups)-1 {
			// Some outcomes wait for this, so that a crash in it has a case to fail.
			r.enter(Running, g.members)
			program.Release()
		}
		for i, m := range g.members {
			outcomes[i].Seconds = building + time.Since(start).Seconds()/float64(len(g.members))
			r.supervisor.Done(m.index, outcomes[i])
		}
	}
	return nil
}

// runTrivial shows whether the driver gets through any kernel at all. What that writes does not matter.
func (r *Runner) runTrivial(buildOptions string) error {
	zeros := check.Table(nil, typeinfo.UInt, func() check.Block { return check.Block{Want: typeinfo.NewColumn(typeinfo.UInt, 1)} })
	g := &group{zeros, zeros.Parts, []*member{{Entry: kernels.Entry{Check: &check.Check{Body: "out[i] = 0;", Stride: 1, Data: zeros}}}}}
	program, err := r.build(g.members, r.env.Options(buildOptions), false)
	if err == nil {
		err = r.runPlace(g, nil)
		program.Release()
	}
	return err
}

// prepare makes each case's check, and reports those that turn out not to apply.
func (r *Runner) prepare(cases []check.Case) (members []*member) {
	for i, c := range cases {
		if made := c.Make(r.env); made.Skip != "" {
			r.supervisor.Done(i, results.Outcome{Name: c.Name, Status: results.Skip, Message: made.Skip})
		} else {
			if e := r.options.Excerpt; e != nil {
				made = e.Of(made)
			}
			members = append(members, &member{Entry: kernels.Entry{Check: made}, index: i, name: c.Name})
		}
	}
	return members
}

func (m *member) launch(lanes int, in []backend.Buffer, out backend.Buffer, offset int) error {
	return m.kernel.Launch(m.Launch(lanes, m.groupLimit, in, out, offset))
}
