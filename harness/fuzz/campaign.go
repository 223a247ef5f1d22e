package fuzz

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"conform/harness/check"
	"conform/harness/expr"
	"conform/results"
)

// Worker runs cases on a device. One that can do no more leaves cases without an outcome.
type Worker = func(ctx context.Context, cases []check.Case, report func(results.Outcome) error) error

// Campaign is one search for faults on one device. Its workers share what they
// know, but each generates, judges and reduces by itself, so none waits for another.
type Campaign struct {
	Catalogue *expr.Catalogue
	Env       *check.Env
	Workers   []Worker
	// Baseline holds the expected failures. Those of this suite are run again,
	// and no program is made of the operations that they or the others condemn.
	Baseline map[string]results.Status
	// The search ends after Count programs or after Duration, whichever is not zero and comes first.
	Count    int
	Duration time.Duration
	// Record gets the outcome of each finding, and at the end that of [PassedName].
	// Progress gets the tally now and then. They are called one at a time.
	Record   func(results.Outcome) error
	Progress func(Tally)

	state *state
}

// state is what the workers of a campaign share.
type state struct {
	sync.Mutex
	knowledge
	tally   Tally
	started time.Time
	// recorded holds the names that have a result.
	recorded map[string]bool
	// next numbers the next program, and claimed counts those judged or on their way to it.
	next, claimed int
}

// Tally counts the programs of a campaign.
type Tally struct {
	// Judged is the sum of Passed, Findings, Duplicates and Unreduced.
	Judged, Passed, Findings, Duplicates int
	// Unreduced failures were left when the search ended, with a finding already made.
	Unreduced int
	// Lanes counts those compared in the programs that passed.
	Lanes   uint64
	Elapsed time.Duration
}

// PassedName is the one outcome that stands for all the programs that passed.
const PassedName = SuiteName + "/others/any/passed"

// Run searches until a limit is reached or the context ends.
func (c *Campaign) Run(ctx context.Context) (Tally, error) {
	c.state = &state{started: time.Now(), recorded: map[string]bool{}}
	generator, workers := NewGenerator(c.Catalogue, c.Env), c.Workers
	err := c.replayBaseline(ctx)
	// A worker may retire and give its programs back when the others have left.
	for err == nil && len(workers) > 0 && c.wanted() > 0 {
		all, ctx := errgroup.WithContext(ctx)
		active := slices.Clone(workers)
		for i, w := range workers {
			all.Go(func() error {
				retired, err := searcher{c, w}.search(ctx, generator)
				if retired {
					active[i] = nil
				}
				return err
			})
		}
		err = all.Wait()
		workers = slices.DeleteFunc(active, func(w Worker) bool { return w == nil })
	}
	t := c.state.tally
	if t.Elapsed = time.Since(c.state.started); t.Passed > 0 {
		err = cmp.Or(err, c.Record(results.Outcome{
			Name: PassedName, Status: results.Pass, Lanes: t.Lanes, Seconds: t.Elapsed.Seconds(),
			Message: fmt.Sprintf("%d of %d expressions passed", t.Passed, t.Judged),
		}))
	}
	return t, err
}

func (c *Campaign) record(o results.Outcome) error {
	c.state.recorded[o.Name] = true
	return c.Record(o)
}

func (c *Campaign) late() bool { return c.Duration > 0 && time.Since(c.state.started) >= c.Duration }

// wanted returns how many programs a worker should take on next. However short the time, there are some.
func (c *Campaign) wanted() int {
	switch {
	case c.late() && c.state.claimed > 0:
		return 0
	case c.Count > 0:
		return max(0, min(programsAtOnce, c.Count-c.state.claimed))
	}
	return programsAtOnce
}

// claim returns the first number and the count of a worker's next programs.
func (c *Campaign) claim() (first, count int) {
	c.state.Lock()
	defer c.state.Unlock()
	first, count = c.state.next, c.wanted()
	c.state.next, c.state.claimed = first+count, c.state.claimed+count
	return first, count
}

func (c *Campaign) known() knowledge {
	c.state.Lock()
	defer c.state.Unlock()
	return c.state.knowledge
}

// countPasses tallies the outcomes that need nothing more, and gives back the claims that came to nothing.
func (c *Campaign) countPasses(outcomes []results.Outcome) {
	c.state.Lock()
	defer c.state.Unlock()
	t := &c.state.tally
	for _, o := range outcomes {
		if o.Status == results.Pass {
			t.Judged, t.Passed, t.Lanes = t.Judged+1, t.Passed+1, t.Lanes+o.Lanes
		} else if !o.Status.Faulty() {
			c.state.claimed--
		}
	}
	t.Elapsed = time.Since(c.state.started)
	c.Progress(*t)
}

// dismiss tallies a failure that is not worth reducing, and reports whether it is one.
func (c *Campaign) dismiss(f failure, stopped bool) bool {
	c.state.Lock()
	defer c.state.Unlock()
	switch t := &c.state.tally; {
	case c.state.found.in(f.Root):
		t.Duplicates++
	case t.Findings > 0 && (stopped || c.late()):
		t.Unreduced++
	default:
		return false
	}
	c.state.tally.Judged++
	return true
}

// conclude learns from a reduction, and records its result unless that is known.
func (c *Campaign) conclude(r *reduction, v verdict) error {
	c.state.Lock()
	defer c.state.Unlock()
	known, t := &c.state.knowledge, &c.state.tally
	// Another worker may have reduced the same fault meanwhile.
	// And a listed fault that needs a larger program has its result already, from passing alone.
	news := v == novel && !known.found.in(r.current.Root) && !c.state.recorded[r.result.Name]
	if t.Judged++; v == listedAlready {
		known.listed = known.listed.with(r.shapes()...)
	} else {
		known.found = known.found.with(r.shapes()...)
	}
	if !news {
		t.Duplicates++
		return nil
	}
	t.Findings++
	return c.record(r.result)
}
