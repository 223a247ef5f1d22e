package harness

import (
	"context"

	"conform/harness/check"
	"conform/results"
)

// Probe builds a program, runs one of its cases on an excerpt of that case's
// data, and returns what happened. Unlike [Pool.Run], it neither looks for
// whom to blame nor tries a crash again.
type Probe func(ctx context.Context, program []*check.Case, subject *check.Case, excerpt check.Excerpt) (results.Outcome, error)

// Probes returns one Probe for each worker. They may be used side by side, but not during [Pool.Run].
func (p *Pool) Probes() (probes []Probe) {
	for _, s := range p.slots {
		if !s.retired {
			s.queue = newQueue(nil, nil)
			probes = append(probes, s.probe)
		}
	}
	return probes
}

func (s *slot) probe(ctx context.Context, program []*check.Case, subject *check.Case, excerpt check.Excerpt) (outcome results.Outcome, _ error) {
	a := attempt{program: program, options: subject.Options, only: batch{subject}}
	a.Excerpt = &excerpt
	t, err := s.try(ctx, a, func(o results.Outcome) { outcome = o })
	if t != nil && outcome.Name == "" {
		outcome = s.condemn(subject, t.status, t.message)
	}
	return outcome, err
}
