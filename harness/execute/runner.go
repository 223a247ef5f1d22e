// Package execute runs one batch of cases on a device: it builds their
// program, launches each case on its data, and has the outputs judged.
package execute

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"conform/backend"
	"conform/harness/check"
	"conform/harness/digest"
	"conform/harness/judge"
	"conform/kernels"
	"conform/results"
	"conform/typeinfo"
)

// Stage is what a runner is busy with. It tells a supervisor whom to blame if
// the runner is never heard from again.
type Stage uint8

// The stages.
const (
	// Host is the harness's own work: inputs, references and judging.
	Host Stage = iota
	// Building compiles the batch's program.
	Building
	// Running waits for particular cases.
	Running
	// Helping waits for the fill and digest kernels alone.
	Helping
)

// Times is how long a runner spent in each stage.
type Times [Helping + 1]time.Duration

// Observer follows a batch. Cases go by their index in it.
type Observer interface {
	Enter(stage Stage, cases []int)
	Done(index int, outcome results.Outcome)
}

// Options narrows or tunes the run of one batch.
type Options struct {
	// Only, if set, lists the cases to run. The others are still compiled.
	Only []int
	// Place, if set, is the one block to run.
	Place *judge.Place
	// Excerpt, if set, replaces the data of the cases that run.
	Excerpt *check.Excerpt
	// Threads is how many cores references may use, and Memory how many bytes the device's buffers may.
	Threads int
	Memory  uint64
	// ReadBack keeps to the kernels under test, and reads every output back.
	ReadBack bool
	// Careful waits for each case before its digest kernel, so that trouble in either is told from the other's.
	Careful bool
}

// Refusal is a build error that the log puts down to particular cases.
type Refusal struct {
	*backend.BuildError
	// Blamed holds the log's lines about each of them.
	Blamed map[int][]string
}

// Runner runs batches on one device, one after another, reusing its memory.
type Runner struct {
	device backend.Device
	env    *check.Env
	cache  *digest.Cache

	in      [check.MaxInputs]growing
	out     growing
	host    hostBlocks
	poison  []byte
	sweeper *sweeper

	foreseen     Foresight
	inputDigests inputDigests

	options  Options
	observer Observer
	stage    Stage
	since    time.Time
	times    Times
}

// NewRunner returns a runner. The cache and the foresight may be nil.
func NewRunner(device backend.Device, env *check.Env, cache *digest.Cache, foreseen Foresight) *Runner {
	return &Runner{device: device, env: env, cache: cache, foreseen: foreseen}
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

// group is the members that share their data.
type group struct {
	data    *check.Data
	parts   []check.Part
	members []*member
}

// Run runs cases that have the same build options. With no cases, it runs
// a trivial kernel. An error other than a build's leaves the device in doubt.
func (r *Runner) Run(cases []check.Case, buildOptions string, options Options, observer Observer) (Times, error) {
	r.options, r.observer, r.stage, r.since, r.times = options, observer, Host, time.Now(), Times{}
	err := r.run(cases, buildOptions)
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
		start = time.Now()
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
			r.observer.Done(m.index, outcomes[i])
		}
	}
	return nil
}

// runTrivial shows whether the driver gets through any kernel at all. What that writes does not matter.
func (r *Runner) runTrivial(buildOptions string) error {
	zeros := check.Table(nil, typeinfo.UInt, func() check.Block { return check.Block{Want: typeinfo.NewColumn(typeinfo.UInt, 1)} })
	g := &group{zeros, zeros.Parts(), []*member{{Entry: kernels.Entry{Check: &check.Check{Body: "out[i] = 0;", Stride: 1, Data: zeros}}}}}
	program, err := r.build(g.members, r.env.Options(buildOptions), false)
	if err == nil {
		err = r.runPlace(g, nil)
		program.Release()
	}
	return err
}

// isLong reports whether running the cases takes so long that compiling them apart is worth it.
func isLong(cases []check.Case, tier check.Tier) bool {
	return len(cases) > 0 && cases[0].Lanes != nil && cases[0].Lanes(tier) >= 1<<29
}

// prepare makes each case's check, and reports those that turn out not to apply.
func (r *Runner) prepare(cases []check.Case) (members []*member) {
	for i, c := range cases {
		if made := c.Make(r.env); made.Skip != "" {
			r.observer.Done(i, results.Outcome{Name: c.Name, Status: results.Skip, Message: made.Skip})
		} else {
			if e := r.options.Excerpt; e != nil {
				made = e.Of(made)
			}
			members = append(members, &member{Entry: kernels.Entry{Check: made}, index: i, name: c.Name})
		}
	}
	return members
}

func (r *Runner) build(members []*member, options string, apart bool) (backend.Program, error) {
	checks := make([]*check.Check, len(members))
	for i, m := range members {
		checks[i] = m.Check
	}
	var rendered kernels.Program
	if apart {
		rendered = kernels.RenderApart(checks)
	} else {
		rendered = kernels.Render(checks, r.env.Device)
	}
	r.enter(Building, members)
	program, err := r.device.Build(rendered.Source, options)
	if refused := new(backend.BuildError); errors.As(err, &refused) {
		refusal := &Refusal{refused, map[int][]string{}}
		for i, lines := range kernels.Blame(refused.Log) {
			if i < len(members) {
				refusal.Blamed[members[i].index] = lines
			}
		}
		return nil, refusal
	} else if err != nil {
		return nil, err
	}
	for i, m := range members {
		m.Entry = rendered.Entries[i]
		if m.kernel, err = program.Kernel(m.Kernel); err != nil {
			return nil, err
		}
		m.groupLimit = kernels.GroupLimit(options, m.kernel.MaxGroupSize())
		// Some drivers finish compiling at a kernel's first launch. An empty
		// one keeps that, and its faults, from being put down to one case.
		if m.Check.IsBranch() && m.Branch == 0 {
			if err := m.launch(0, nil, nil, 0); err != nil {
				return nil, err
			}
		}
	}
	return program, r.device.Finish()
}

func (m *member) launch(lanes int, in []backend.Buffer, out backend.Buffer, offset int) error {
	return m.kernel.Launch(m.Launch(lanes, m.groupLimit, in, out, offset))
}

func groupsOf(members []*member) (groups []*group) {
	byKey := map[string]*group{}
	for _, m := range members {
		data := m.Check.Data
		g := byKey[data.Key]
		if g == nil || m.Check.Kernel != nil {
			g = &group{data: data}
			if groups = append(groups, g); data.Key != "" && m.Check.Kernel == nil {
				byKey[data.Key] = g
			}
		}
		g.members = append(g.members, m)
	}
	return groups
}

func (r *Runner) enter(stage Stage, members []*member) {
	now := time.Now()
	r.times[r.stage] += now.Sub(r.since)
	r.stage, r.since = stage, now
	indices := make([]int, len(members))
	for i, m := range members {
		indices[i] = m.index
	}
	r.observer.Enter(stage, indices)
}

// runGroup runs a group, and runs again whatever did not pass, to tell a failure from a flake.
func (r *Runner) runGroup(g *group) ([]results.Outcome, error) {
	r.enter(Host, g.members)
	if reason := g.members[0].tooLarge(); reason != "" {
		return []results.Outcome{{Name: g.members[0].name, Status: results.Skip, Message: reason}}, nil
	}
	g.parts = g.data.Parts()
	if err := r.runPlace(g, r.options.Place); err != nil {
		return nil, err
	}
	outcomes := make([]results.Outcome, len(g.members))
	troubled := map[judge.Place][]*member{}
	for i, m := range g.members {
		outcomes[i] = m.tally.Outcome(m.name, m.Check)
		if at, ok := m.tally.Trouble(); ok {
			troubled[at] = append(troubled[at], m)
		}
	}
	steady := func(m *member) bool { return m.tally.Status() == outcomes[slices.Index(g.members, m)].Status }
	var doubtful []*member
	for at, members := range troubled {
		if err := r.runAgain(g, members, &at); err != nil {
			return nil, err
		}
		doubtful = append(doubtful, slices.DeleteFunc(members, steady)...)
	}
	// The fault may need the whole launch that it first showed in.
	slices.SortFunc(doubtful, func(a, b *member) int { return cmp.Compare(a.index, b.index) })
	if err := r.runAgain(g, doubtful, r.options.Place); err != nil {
		return nil, err
	}
	for _, m := range slices.DeleteFunc(doubtful, steady) {
		o := &outcomes[slices.Index(g.members, m)]
		o.Status, o.Message = results.Flake, cmp.Or(o.Message, "the output was wrong")+", but not when the case was run again"
	}
	return outcomes, nil
}

// tooLarge returns why a check's work-groups do not fit its kernel on this device, or "".
func (m *member) tooLarge() string {
	size := 1
	if k := m.Check.Kernel; k != nil {
		for _, n := range k.Range.Local {
			size *= n
		}
	}
	if limit := m.kernel.MaxGroupSize(); size > limit {
		return fmt.Sprintf("the case needs work-groups of %d, and the device allows its kernel %d", size, limit)
	}
	return ""
}

func (r *Runner) runAgain(g *group, members []*member, at *judge.Place) error {
	if len(members) == 0 {
		return nil
	}
	for _, m := range members {
		m.tally = judge.Tally{}
	}
	return r.runPlace(&group{g.data, g.parts, members}, at)
}

// runPlace runs one block of a group's data, or all of it.
func (r *Runner) runPlace(g *group, at *judge.Place) error {
	if at != nil {
		return r.readBack(g, g.members, at.Part, []int{at.Block})
	}
	sharing := len(g.members)
	if r.options.Careful {
		// A case on its own must meet what it met among others.
		sharing = sweptBlocks
	}
	for p, part := range g.parts {
		var err error
		if !r.options.ReadBack && shouldSweep(r.env, sharing, part) {
			err = r.sweep(g, p)
		} else {
			err = r.readBack(g, g.members, p, count(0, part.Blocks))
		}
		if err != nil {
			return err
		}
		if part.Screen {
			g = &group{g.data, g.parts, unless(g.members, failed, "the first inputs gave wrong results")}
		}
		if len(g.members) == 0 {
			break
		}
	}
	return nil
}

func failed(t *judge.Tally) bool { return t.Status() == results.Fail }

// hopeful returns the members that are still worth running.
func hopeful(members []*member) []*member {
	return unless(members, (*judge.Tally).Hopeless, "most lanes were wrong")
}

// unless returns the members that need not stop, and tells the others why they do.
func unless(members []*member, stop func(*judge.Tally) bool, why string) (rest []*member) {
	for _, m := range members {
		if stop(&m.tally) {
			m.tally.Note(why + ", so the remaining inputs were not run")
		} else {
			rest = append(rest, m)
		}
	}
	return rest
}

// blameOne sees to it that misbehaviour of several cases together is not lost
// when none of them shows it alone.
func blameOne(members []*member, at judge.Place) {
	if !slices.ContainsFunc(members, func(m *member) bool { return m.tally.Status() == results.Fail }) {
		members[0].tally.Fault(at, "this kernel, or another with the same inputs, wrote outside its output")
	}
}

func count(from, to int) []int {
	numbers := make([]int, to-from)
	for i := range numbers {
		numbers[i] = from + i
	}
	return numbers
}
