package harness

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"conform/harness/check"
	"conform/harness/execute"
	"conform/harness/judge"
	"conform/results"
)

// keptMessage bounds the build log or last words that an outcome keeps.
const keptMessage = 4 << 10

// run runs a batch, reports what it can, and returns the batches that must still run.
func (s *slot) run(ctx context.Context, b batch) (left []batch, err error) {
	if t := s.vitals.hopeless(b[0].Options); t != nil {
		s.queue.emit(s.condemnAll(b, t.status, "not tried, since even a trivial kernel fails: "+t.message)...)
		return nil, nil
	}
	var failed []results.Outcome
	t, err := s.try(ctx, attempt{program: b, options: b[0].Options}, func(o results.Outcome) {
		if o.Status == results.Fail && len(b) > 1 {
			failed = append(failed, o)
		} else {
			s.queue.emit(o)
		}
	})
	if err == nil {
		err = s.isolate(ctx, b, failed)
	}
	if s.queue.emit(failed...); t == nil || err != nil {
		return nil, err
	}
	outcomes, _, err := s.explain(ctx, b, t, false)
	s.queue.emit(outcomes...)
	return t.rest.halves(), err
}

// isolate runs failing cases alone, and gives the batch to those that need it
// to fail. A build for each would take a thoroughly broken driver many times
// as long as a sound one, so it tries the first and the last, and goes through
// them all only if one of those passes alone.
func (s *slot) isolate(ctx context.Context, b batch, failed []results.Outcome) error {
	needed := false
	for n := 0; n < len(failed) && (n < 2 || needed); n++ {
		o := &failed[(n+len(failed)-1)%len(failed)]
		c := b[slices.IndexFunc(b, func(c *check.Case) bool { return c.Name == o.Name })]
		a := attempt{program: batch{c}, options: c.Options}
		if len(o.Mismatches) > 0 {
			a.Place = &judge.Place{Part: o.Mismatches[0].Part, Block: o.Mismatches[0].Block}
		}
		_, err := s.try(ctx, a, func(alone results.Outcome) {
			if alone.Status == results.Pass || alone.Status == results.Warn {
				o.Batch, needed = b.names(), true
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// inquiry returns an attempt to find out where trouble comes from.
func inquiry(program, only batch) attempt {
	return attempt{program: program, options: program[0].Options, only: only, Options: execute.Options{Careful: true}}
}

// settle returns an outcome for every case of a batch, and whether any of them
// caused trouble. seen says that a larger batch with these cases already did.
func (s *slot) settle(ctx context.Context, b batch, seen bool) (outcomes []results.Outcome, guilty bool, err error) {
	for len(b) > 0 {
		t, err := s.try(ctx, inquiry(b, nil), func(o results.Outcome) { outcomes = append(outcomes, o) })
		if t == nil {
			return outcomes, guilty, err
		}
		explained, found, err := s.explain(ctx, b, t, seen)
		if outcomes, guilty = append(outcomes, explained...), guilty || found; err != nil {
			return outcomes, guilty, err
		}
		b = t.rest
	}
	return outcomes, guilty, nil
}

// explain returns outcomes for the suspects of some trouble with a program,
// and whether it blamed any. It may move suspects to the rest.
func (s *slot) explain(ctx context.Context, program batch, t *trouble, seen bool) (outcomes []results.Outcome, guilty bool, err error) {
	if len(t.suspects) == 0 {
		// Every case had its outcome before the worker ended.
		return nil, false, nil
	}
	if len(t.blamed) > 0 && len(program) > 1 {
		for _, c := range t.suspects {
			if lines := t.blamed[c.Name]; lines != nil {
				outcomes = append(outcomes, s.condemn(c, results.Fail, "the driver refused the program:\n"+strings.Join(lines, "\n")))
			} else {
				t.rest = append(t.rest, c)
			}
		}
		if len(outcomes) > 0 {
			return outcomes, true, nil
		}
		t.rest = t.rest.without(t.suspects)
	}
	hopeless := len(program) == 1 && seen
	if len(program) > 1 && !seen {
		// If not even a trivial kernel runs, there is nobody to single out.
		hopeless, err = s.isHopeless(ctx, program[0].Options)
		if errors.As(err, new(lostError)) && t.stage == execute.Running {
			// These may be what stopped the device, so a resumed run must not meet them again.
			return s.condemnAll(t.suspects, t.status, "the device stopped working during this case: "+t.message), true, err
		} else if err != nil {
			return nil, false, err
		}
		if hopeless {
			t.suspects, t.rest = slices.Concat(t.suspects, t.rest), nil
		}
	}
	if hopeless {
		return s.condemnAll(t.suspects, t.status, t.message), true, nil
	}

	if len(program) > 1 {
		start := time.Now()
		for _, half := range t.suspects.halves() {
			settled, found, err := s.settle(ctx, half, true)
			if outcomes, guilty = append(outcomes, settled...), guilty || found; err != nil {
				if !guilty {
					// The trouble is still unexplained, so a resumed run must meet it again.
					outcomes = nil
				}
				return outcomes, guilty, err
			}
		}
		// The timeout is for one case. Many of them together may just be slow.
		slow := t.status == results.Timeout && len(t.suspects) > 1 && time.Since(start) > s.config.Timeout/4
		if guilty || slow {
			return outcomes, guilty, nil
		}
	}
	outcomes, err = s.repeat(ctx, program, t, outcomes)
	return outcomes, true, err
}

// repeat deals with trouble that no smaller program showed, by seeing whether
// it comes back. Either way one suspect carries it, so that the gate fails;
// the others keep the outcomes that they had on their own.
func (s *slot) repeat(ctx context.Context, program batch, t *trouble, outcomes []results.Outcome) ([]results.Outcome, error) {
	again, err := s.try(ctx, inquiry(program, t.suspects), func(o results.Outcome) {
		if len(program) == 1 {
			outcomes = append(outcomes, o)
		}
	})
	if err != nil {
		return nil, err
	}
	if again == nil && t.sweeping && s.readBack.Load() {
		// The digest kernel has since been caught, and it ran together with the suspects.
		return outcomes, nil
	}
	verdict := s.condemn(t.suspects[0], t.status, t.message)
	if again == nil {
		verdict.Status, verdict.Message = results.Flake, "this happened once, and not when the case was run again: "+verdict.Message
	}
	if len(program) > 1 {
		verdict.Batch = program.names()
	}
	i := slices.IndexFunc(outcomes, func(o results.Outcome) bool { return o.Name == verdict.Name })
	switch {
	case i < 0:
		outcomes = append(outcomes, verdict)
	case outcomes[i].Status == results.Fail && again == nil:
		outcomes[i].Notes = append(outcomes[i].Notes, verdict.Message)
	default:
		outcomes[i] = verdict
	}
	return outcomes, nil
}

func (s *slot) condemnAll(cases batch, status results.Status, message string) (outcomes []results.Outcome) {
	for _, c := range cases {
		outcomes = append(outcomes, s.condemn(c, status, message))
	}
	return outcomes
}

func (s *slot) condemn(c *check.Case, status results.Status, message string) results.Outcome {
	made := c.Make(s.Env)
	if made.Skip != "" {
		return results.Outcome{Name: c.Name, Status: results.Skip, Message: made.Skip}
	}
	if len(message) > keptMessage {
		message = strings.ToValidUTF8(message[:keptMessage], "") + "\n[cut]"
	}
	return results.Outcome{Name: c.Name, Status: status, Message: message, Expression: made.Expression}
}
