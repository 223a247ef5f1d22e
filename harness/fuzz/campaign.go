package fuzz

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"conform/harness/check"
	"conform/harness/expr"
	"conform/results"
)

const (
	// A round starts with firstShare programs for each worker, and doubles
	// while it takes less than roundTime, since workers idle at the end of each.
	firstShare, largestShare = 96, 2048
	roundTime                = 4 * time.Second
	// redraws is how often a program is drawn again because it has a known fault in it.
	redraws = 32
)

// Device runs cases, as a pool of workers does.
type Device interface {
	Run(ctx context.Context, cases []check.Case, report func(results.Outcome) error) error
	Jobs() int
}

// Campaign is one search for faults on one device.
type Campaign struct {
	Catalogue *expr.Catalogue
	Env       *check.Env
	Device    Device
	// Baseline holds the expected failures. Those of this suite are run again,
	// and no program is made of the operations that they or the others condemn.
	Baseline map[string]results.Status
	// The search ends after Count programs or after Duration, whichever is not zero and comes first.
	Count    int
	Duration time.Duration
	// Record gets the outcome of each finding, and at the end that of [PassedName].
	Record func(results.Outcome) error
	// Progress is called after each round.
	Progress func(Tally)

	tally   Tally
	started time.Time
	// listed is what the baseline condemns, and found what this search has.
	listed, found faults
	// replayed is the part of listed that earlier searches found.
	replayed faults
}

// Tally counts the programs of a campaign.
type Tally struct {
	// Judged is the sum of Passed, Findings, Duplicates and Unreduced.
	Judged, Passed, Findings, Duplicates int
	// Unreduced failures were left when time ran out, with a finding already made.
	Unreduced int
	// Lanes counts those compared in the programs that passed.
	Lanes   uint64
	Elapsed time.Duration
}

// PassedName is the one outcome that stands for all the programs that passed.
const PassedName = SuiteName + "/others/any/passed"

// Run searches until a limit is reached or the context ends.
func (c *Campaign) Run(ctx context.Context) (Tally, error) {
	c.started = time.Now()
	err := c.replayBaseline(ctx)
	generator := NewGenerator(c.Catalogue, c.Env)
	for next, share := 0, firstShare; err == nil && (next == 0 || !c.over()); {
		size, start := share*c.Device.Jobs(), time.Now()
		if c.Count > 0 {
			size = min(size, c.Count-c.tally.Judged)
		}
		err = c.round(ctx, c.generate(generator, next, size))
		if next += size; time.Since(start) < roundTime {
			share = min(2*share, largestShare)
		}
		c.tally.Elapsed = time.Since(c.started)
		c.Progress(c.tally)
	}
	if c.tally.Passed > 0 {
		err = cmp.Or(err, c.Record(results.Outcome{
			Name: PassedName, Status: results.Pass, Lanes: c.tally.Lanes, Seconds: c.tally.Elapsed.Seconds(),
			Message: fmt.Sprintf("%d of %d expressions passed", c.tally.Passed, c.tally.Judged),
		}))
	}
	return c.tally, err
}

func (c *Campaign) late() bool { return c.Duration > 0 && time.Since(c.started) >= c.Duration }

func (c *Campaign) over() bool { return c.late() || c.Count > 0 && c.tally.Judged >= c.Count }

// replayBaseline learns the listed faults. An earlier finding that now passes condemns nothing.
func (c *Campaign) replayBaseline(ctx context.Context) error {
	var programs []Program
	for _, name := range slices.Sorted(maps.Keys(c.Baseline)) {
		if status := c.Baseline[name]; status == results.Pass || status == results.Skip || status == results.Warn {
			continue
		}
		if p, err := Parse(c.Catalogue, name); err == nil {
			programs = append(programs, p)
		} else {
			c.listed = append(c.listed, shapesOf(c.Catalogue, name)...)
		}
	}
	outcomes, err := c.judge(ctx, programs...)
	for i := 0; i < len(programs) && err == nil; i++ {
		if outcomes[i].Status.Faulty() {
			c.listed, c.replayed = append(c.listed, programs[i].Root), append(c.replayed, programs[i].Root)
		}
		err = c.Record(outcomes[i])
	}
	return err
}

// generate returns so many programs of the sequence, from the one numbered first on.
func (c *Campaign) generate(g *Generator, first, count int) []Program {
	known, programs := slices.Concat(c.listed, c.found), make([]Program, count)
	var all sync.WaitGroup
	for thread, threads := 0, runtime.GOMAXPROCS(0); thread < threads; thread++ {
		all.Go(func() {
			for i := thread; i < count; i += threads {
				next := g.Stream(first + i)
				programs[i] = next()
				for n := 0; n < redraws && known.in(programs[i].Root); n++ {
					programs[i] = next()
				}
			}
		})
	}
	all.Wait()
	return programs
}

// judge returns the outcome of each program. After an error, some are left empty.
func (c *Campaign) judge(ctx context.Context, programs ...Program) ([]results.Outcome, error) {
	var cases []check.Case
	places, outcomes := map[string][]int{}, make([]results.Outcome, len(programs))
	for i, p := range programs {
		made := p.Case()
		if places[made.Name] == nil {
			cases = append(cases, made)
		}
		places[made.Name] = append(places[made.Name], i)
	}
	return outcomes, c.Device.Run(ctx, cases, func(o results.Outcome) error {
		for _, i := range places[o.Name] {
			outcomes[i] = o
		}
		return nil
	})
}

// round judges programs, and deals with the failures, smallest first.
func (c *Campaign) round(ctx context.Context, programs []Program) error {
	outcomes, stopped := c.judge(ctx, programs...)
	var failures []failure
	for i, o := range outcomes {
		if o.Status == results.Pass {
			c.tally.Judged, c.tally.Passed, c.tally.Lanes = c.tally.Judged+1, c.tally.Passed+1, c.tally.Lanes+o.Lanes
		} else if o.Status.Faulty() {
			failures = append(failures, failure{programs[i], o})
		}
	}
	slices.SortStableFunc(failures, func(a, b failure) int { return slices.Compare(a.cost(), b.cost()) })
	for _, f := range failures {
		c.tally.Judged++
		switch {
		case c.found.in(f.Root):
			c.tally.Duplicates++
		case c.tally.Findings > 0 && (c.late() || stopped != nil):
			c.tally.Unreduced++
		default:
			stopped = cmp.Or(stopped, c.settle(ctx, f))
		}
	}
	return stopped
}

// settle reduces a failure, and records it unless it turns out to be known.
// If the reduction is cut short, what it has reached is recorded.
func (c *Campaign) settle(ctx context.Context, f failure) error {
	r := newReduction(c, f)
	verdict, err := r.reduce(ctx)
	if verdict == listedAlready {
		c.listed = slices.Concat(c.listed, r.shapes(), r.disguised)
	} else {
		c.found = append(c.found, r.shapes()...)
	}
	if verdict != novel {
		c.tally.Duplicates++
		return err
	}
	c.tally.Findings++
	return cmp.Or(err, c.Record(r.result))
}
