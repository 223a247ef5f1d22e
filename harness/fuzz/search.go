package fuzz

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"conform/harness/check"
	"conform/results"
)

const (
	// programsAtOnce is about as many as the harness puts in one build.
	programsAtOnce = 100
	// redraws is how often a program is drawn again because it has a known fault in it.
	redraws = 32
)

var errRetired = errors.New("the worker has retired")

// searcher is one worker's part in a campaign.
type searcher struct {
	*Campaign
	run Worker
}

// search goes on until the campaign has enough, or the worker retires.
func (s searcher) search(ctx context.Context, g *Generator) (retired bool, err error) {
	for err == nil {
		first, count := s.claim()
		if count == 0 {
			break
		}
		known, programs := s.known(), make([]Program, count)
		for i := range programs {
			next := g.Stream(first + i)
			programs[i] = next()
			for n := 0; n < redraws && (known.listed.in(programs[i].Root) || known.found.in(programs[i].Root)); n++ {
				programs[i] = next()
			}
		}
		err = s.round(ctx, programs)
	}
	if errors.Is(err, errRetired) {
		return true, nil
	}
	return false, err
}

// round judges programs, and deals with the failures, smallest first.
func (s searcher) round(ctx context.Context, programs []Program) error {
	outcomes, stopped := s.judge(ctx, programs...)
	s.countPasses(outcomes)
	var failures []failure
	for i, o := range outcomes {
		if o.Status.Faulty() {
			failures = append(failures, failure{programs[i], o})
		}
	}
	slices.SortStableFunc(failures, func(a, b failure) int { return slices.Compare(a.cost(), b.cost()) })
	for _, f := range failures {
		if s.dismiss(f, stopped != nil) {
			continue
		}
		r := newReduction(s, f)
		v, err := r.reduce(ctx)
		// A reduction that was cut short is reported as far as it got, unless the gate has failed already.
		if stopped = cmp.Or(stopped, err); err == nil || !s.dismiss(f, true) {
			stopped = cmp.Or(s.conclude(r, v), stopped)
		}
	}
	return stopped
}

// judge returns the outcome of each program. After an error, some are left empty.
func (s searcher) judge(ctx context.Context, programs ...Program) ([]results.Outcome, error) {
	var cases []check.Case
	places, outcomes := map[string][]int{}, make([]results.Outcome, len(programs))
	for i, p := range programs {
		made := p.Case()
		if places[made.Name] == nil {
			cases = append(cases, made)
		}
		places[made.Name] = append(places[made.Name], i)
	}
	err := s.run(ctx, cases, func(o results.Outcome) error {
		for _, i := range places[o.Name] {
			outcomes[i] = o
		}
		delete(places, o.Name)
		return nil
	})
	if err == nil && len(places) > 0 {
		err = errRetired
	}
	return outcomes, err
}
