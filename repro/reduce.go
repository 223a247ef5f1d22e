// Package repro turns a case into one C file that needs only an OpenCL loader.
// It first cuts the case down, on the device, to little more than what fails.
package repro

import (
	"context"
	"slices"
	"strings"
	"time"

	"conform/harness"
	"conform/harness/catalog"
	"conform/harness/check"
	"conform/results"
)

const (
	// sampleItems is how many work-items stand for a case whose failing inputs are not known.
	sampleItems = 8
	// neighbourhood is how many work-items a compiler is taken to vectorize together, at most.
	neighbourhood = 256
)

// reproducer is what a C file holds.
type reproducer struct {
	// Program is the cases that are built together, and Subject the one that runs.
	Program []*check.Case
	Subject *check.Case
	Excerpt check.Excerpt
	// Outcome is what the device did with just this if Confirmed is set, and
	// else what it did with the whole case.
	Outcome   results.Outcome
	Confirmed bool
}

// Reducer cuts cases down.
type Reducer struct {
	Cases *catalog.Catalog
	Env   *check.Env
	Probe harness.Probe
	// Deadline is when it stops asking the device, and settles for what it has.
	Deadline time.Time
}

// search is the reduction of one case.
type search struct {
	*Reducer
	reproducer
	made *check.Check
	// original is the outcome to reproduce.
	original *results.Outcome
	err      error
}

// reduce returns the smallest reproducer that it finds for an outcome. That of
// a case that passed holds a sample of its inputs.
func (r *Reducer) reduce(ctx context.Context, o *results.Outcome) (*reproducer, error) {
	s := &search{Reducer: r, reproducer: reproducer{Outcome: *o}, original: o}
	names := o.Batch
	if len(names) == 0 {
		names = []string{o.Name}
	}
	for _, name := range names {
		c, err := r.Cases.Find(name)
		if err != nil {
			return nil, err
		}
		if s.Program = append(s.Program, &c); name == o.Name {
			s.Subject = &c
		}
	}
	s.made = s.Subject.Make(r.Env)
	if len(o.Mismatches) > 0 {
		s.aroundMismatches(ctx)
	} else {
		s.throughBlocks(ctx)
	}
	if s.Confirmed {
		s.Program = halve(s.Program, func(program []*check.Case) bool { return s.confirm(ctx, s.withSubject(program), s.Excerpt) })
		s.Program = s.withSubject(s.Program)
	}
	// If no worker can be had, the file is still worth having, unconfirmed.
	return &s.reproducer, context.Cause(ctx)
}

// withSubject returns some of the program's cases and the subject, in their order.
func (s *search) withSubject(some []*check.Case) []*check.Case {
	if slices.Contains(some, s.Subject) {
		return some
	}
	at := slices.Index(s.original.Batch, s.Subject.Name)
	if slices.Index(s.original.Batch, some[0].Name) > at {
		return slices.Concat([]*check.Case{s.Subject}, some)
	}
	return slices.Concat(some, []*check.Case{s.Subject})
}

// aroundMismatches tries the work-items that were wrong, then the first of
// them with its neighbours, then its whole block.
func (s *search) aroundMismatches(ctx context.Context) {
	first := s.original.Mismatches[0]
	whole := check.Excerpt{Part: first.Part, Block: first.Block}
	tries := []check.Excerpt{whole}
	if s.made.Divisible() {
		wrong, near := whole, whole
		for _, m := range s.original.Mismatches {
			if m.Part == first.Part && m.Block == first.Block {
				wrong.Items = append(wrong.Items, m.Index/s.made.Stride)
			}
		}
		wrong.Items = slices.Compact(wrong.Items)
		from := wrong.Items[0] / neighbourhood * neighbourhood
		near.Items = s.items(whole)[from:]
		near.Items = near.Items[:min(len(near.Items), neighbourhood)]
		tries = []check.Excerpt{wrong, near, whole}
	}
	s.Excerpt = tries[0]
	for i, e := range tries {
		if s.confirm(ctx, s.Program, e) {
			if i > 0 {
				s.halveItems(ctx)
			}
			return
		}
	}
}

// throughBlocks is for trouble that names no lane. It tries a sample of the
// inputs, and then each block in turn.
func (s *search) throughBlocks(ctx context.Context) {
	if items := s.items(s.Excerpt); len(items) > sampleItems {
		// The step is odd, since boundary values repeat with a power of two.
		step := (len(items)/sampleItems - 1) | 1
		for i := range sampleItems {
			s.Excerpt.Items = append(s.Excerpt.Items, i*step)
		}
	}
	// A flake is not worth a search, which would lose it again at the next step.
	if s.original.Status == results.Pass || s.confirm(ctx, s.Program, s.Excerpt) || s.original.Status == results.Flake {
		return
	}
	for p, part := range s.made.Data.Parts() {
		for block := 0; block < part.Blocks && s.mayAsk(); block++ {
			if s.confirm(ctx, s.Program, check.Excerpt{Part: p, Block: block}) {
				s.halveItems(ctx)
				return
			}
		}
	}
}

// items lists the work-items of an excerpt, or none if they cannot be parted.
func (s *search) items(e check.Excerpt) []int {
	if e.Items != nil || !s.made.Divisible() {
		return e.Items
	}
	items := make([]int, e.Fill(s.made).Want.Len()/s.made.Stride)
	for i := range items {
		items[i] = i
	}
	return items
}

func (s *search) halveItems(ctx context.Context) {
	e := s.Excerpt
	halve(s.items(e), func(items []int) bool {
		e.Items = items
		return s.confirm(ctx, s.Program, e)
	})
}

// halve keeps a half of a list for as long as one is enough.
func halve[T any](list []T, enough func([]T) bool) []T {
	for len(list) > 1 {
		halves := slices.Collect(slices.Chunk(list, (len(list)+1)/2))
		i := slices.IndexFunc(halves, enough)
		if i < 0 {
			break
		}
		list = halves[i]
	}
	return list
}

func (s *search) mayAsk() bool { return s.err == nil && time.Now().Before(s.Deadline) }

// confirm asks the device whether a program and an excerpt show the fault, and
// keeps the excerpt if they do.
func (s *search) confirm(ctx context.Context, program []*check.Case, e check.Excerpt) bool {
	if !s.mayAsk() {
		return false
	}
	var got results.Outcome
	if got, s.err = s.Probe(ctx, program, s.Subject, e); s.err != nil || !alike(s.original, &got) {
		return false
	}
	if s.original.Status == results.Flake {
		got.Status = results.Flake
	}
	s.Excerpt, s.Outcome, s.Confirmed = e, got, true
	return true
}

// alike reports whether two outcomes are the same kind of fault.
func alike(original, got *results.Outcome) bool {
	if original.Status == results.Flake || got.Status == results.Flake {
		return original.Status == results.Flake && got.Status.Faulty()
	}
	// An excerpt in which nothing is compared fails without showing anything.
	idle := got.Status == results.Fail && got.Lanes == 0 && firstLine(got.Message) != firstLine(original.Message)
	return got.Status == original.Status && !idle && (len(got.Mismatches) > 0) == (len(original.Mismatches) > 0)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
