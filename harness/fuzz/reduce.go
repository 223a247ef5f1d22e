package fuzz

import (
	"context"
	"slices"
	"time"

	"conform/harness/expr"
	"conform/results"
)

// How many candidates are tried at once. One that does not build, crashes or
// hangs takes its whole batch with it, so those go few at a time.
const (
	candidatesAtOnce = 48
	fatalAtOnce      = 4
)

const (
	// mostValueRounds bounds the rounds that go into simpler values.
	mostValueRounds = 10
	// reductionTime bounds a whole reduction, which may wait for many hangs.
	reductionTime = 3 * time.Minute
)

// failure is a program and how it went wrong.
type failure struct {
	Program
	outcome results.Outcome
}

// alike reports whether an outcome is the same sort of failure.
func (f failure) alike(o results.Outcome) bool {
	return o.Status == f.outcome.Status && (len(o.Mismatches) > 0) == (len(f.outcome.Mismatches) > 0)
}

// verdict says whether a failure is news.
type verdict uint8

const (
	novel verdict = iota
	foundAlready
	listedAlready
)

// reduction is a failing program on its way to a smallest one that fails alike.
type reduction struct {
	searcher
	// trail holds the failures that were accepted, each simpler than the one before.
	trail []failure
	// current is the last of them, pinned to its first wrong vector, and lane the wrong position in that.
	current Program
	lane    int
	// result is what to report.
	result   results.Outcome
	tried    map[string]bool
	deadline time.Time
}

func newReduction(s searcher, f failure) *reduction {
	r := &reduction{searcher: s, tried: map[string]bool{}, deadline: time.Now().Add(reductionTime)}
	r.accept(f)
	return r
}

func (r *reduction) accept(f failure) {
	r.trail, r.result = append(r.trail, f), f.outcome
	index := 0
	if len(f.outcome.Mismatches) > 0 {
		index = f.outcome.Mismatches[0].Index
	}
	r.current, r.lane = f.Program, index%f.Width
	r.current.Pinned = nil
	for _, c := range f.inputs(r.Env) {
		r.current.Pinned = append(r.current.Pinned, expr.NewConstant(c.Type, lanesOf(c.Slice(index-r.lane, index-r.lane+f.Width))...).Lanes)
	}
}

func (r *reduction) simplifier() simplifier {
	return newSimplifier(r.Catalogue, r.Env, r.current, r.lane)
}

// reduce makes the tree as small, narrow and plainly typed as it can, and then its values.
func (r *reduction) reduce(ctx context.Context) (verdict, error) {
	if r.result.Status == results.Flake {
		return novel, nil
	}
	// A candidate with a listed fault in it would fail whatever else is wrong, and so hide a new fault.
	known := r.known()
	hasListed := func(p Program) bool { return known.listed.in(p.Root) }
	for found := true; found; {
		if r.known().found.in(r.current.Root) {
			return foundAlready, nil
		}
		var err error
		if found, err = r.try(ctx, slices.DeleteFunc(r.simpler(r.simplifier().structures(), 1), hasListed)); err != nil {
			return novel, err
		}
	}
	if i, _, err := r.firstAlike(ctx, r.disguises(known)); err != nil {
		return novel, err
	} else if i >= 0 {
		return listedAlready, nil
	}

	found, err := r.try(ctx, []Program{r.current.pinnedOnly()})
	for round := 0; found && round < mostValueRounds; round++ {
		found, err = r.try(ctx, r.simpler(r.simplifier().plainerValues(), 0))
	}
	if err != nil {
		return novel, err
	}
	return novel, r.confirm(ctx)
}

// disguises returns the programs whose failure would show that the current one is a listed fault.
func (r *reduction) disguises(known knowledge) (programs []Program) {
	if known.listed.in(r.current.Root) {
		programs = append(programs, r.current)
	}
	for _, p := range r.simpler(r.simplifier().structures(), 1) {
		switch smaller := p.Root.Operations() < r.current.Root.Operations(); {
		case smaller && known.listed.in(p.Root):
			// A part of the tree must fail on the very values that it has in the whole.
			programs = append(programs, p.pinnedOnly())
		case !smaller && known.replayed.in(p.Root):
			// The search that found this one would have merged the two.
			programs = append(programs, p)
		}
	}
	return programs
}

// confirm settles on the simplest failure that needs no other case in its program, if there is one.
func (r *reduction) confirm(ctx context.Context) error {
	for _, f := range slices.Backward(r.trail) {
		if len(f.outcome.Batch) > 0 || time.Now().After(r.deadline) {
			continue
		}
		outcomes, err := r.judge(ctx, f.Program)
		if err != nil {
			return err
		}
		if f.alike(outcomes[0]) {
			r.result = outcomes[0]
			break
		}
	}
	return nil
}

// shapes returns the smallest failing trees that the reduction met, which differ mostly in their types.
func (r *reduction) shapes() (shapes faults) {
	for _, f := range slices.Backward(r.trail) {
		if f.Root.Operations() == r.current.Root.Operations() && !shapes.in(f.Root) {
			shapes = append(shapes, f.Root)
		}
	}
	return shapes
}

// simpler returns the candidates that cost less than the current program,
// cheapest first, leaving so many figures at the end of the cost out of the question.
func (r *reduction) simpler(candidates []Program, ignored int) []Program {
	now := r.current.cost()
	now = now[:len(now)-ignored]
	candidates = slices.DeleteFunc(candidates, func(p Program) bool { return slices.Compare(p.cost()[:len(now)], now) >= 0 })
	slices.SortStableFunc(candidates, func(p, q Program) int { return slices.Compare(p.cost(), q.cost()) })
	return candidates
}

// try accepts the first of the candidates that fails as the current program does.
func (r *reduction) try(ctx context.Context, candidates []Program) (found bool, err error) {
	candidates = slices.DeleteFunc(candidates, func(p Program) bool {
		name := p.Name()
		repeated := r.tried[name]
		r.tried[name] = true
		return repeated
	})
	i, outcome, err := r.firstAlike(ctx, candidates)
	if i >= 0 {
		r.accept(failure{candidates[i], outcome})
		// The candidates after it were never ruled out.
		for _, p := range candidates[i+1:] {
			delete(r.tried, p.Name())
		}
	}
	return i >= 0, err
}

// firstAlike returns the index and outcome of the first candidate that fails as the current program does, or -1.
func (r *reduction) firstAlike(ctx context.Context, candidates []Program) (int, results.Outcome, error) {
	atOnce, last := fatalAtOnce, r.trail[len(r.trail)-1]
	if len(last.outcome.Mismatches) > 0 {
		atOnce = candidatesAtOnce
	}
	for first := 0; first < len(candidates) && time.Now().Before(r.deadline); first += atOnce {
		outcomes, err := r.judge(ctx, candidates[first:min(first+atOnce, len(candidates))]...)
		if err != nil {
			return -1, results.Outcome{}, err
		}
		if i := slices.IndexFunc(outcomes, last.alike); i >= 0 {
			return first + i, outcomes[i], nil
		}
	}
	return -1, results.Outcome{}, nil
}
