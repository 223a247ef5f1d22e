package harness

import (
	"cmp"
	"slices"

	"conform/harness/check"
	"conform/typeinfo"
)

// A batch is closed at batchWeight of code to compile, or at batchLanes to
// run. Neither depends on the job count, so a selection always gives the same programs.
const batchWeight, batchLanes = 192, 1 << 31

// lanesPerWeight is roughly how many lanes run in the time that one simple expression compiles.
const lanesPerWeight = 1 << 22

// batch is the cases of one program. They have the same build options.
type batch []*check.Case

func size(tier check.Tier, cases ...*check.Case) (weight int, lanes uint64) {
	for _, c := range cases {
		if weight += max(1, c.Weight); c.Lanes != nil {
			lanes += c.Lanes(tier)
		}
	}
	return weight, lanes
}

// Cost estimates the time that a case takes, in an arbitrary unit.
func Cost(c *check.Case, tier check.Tier) float64 {
	weight, lanes := size(tier, c)
	return float64(weight) + float64(lanes)/lanesPerWeight
}

// plan packs cases into batches, longest first, keeping together those that share data.
func plan(cases []*check.Case, tier check.Tier) []batch {
	type open struct {
		batch
		weight int
		lanes  uint64
	}
	var all []*open
	current := map[string]*open{}
	for _, group := range groups(cases) {
		weight, lanes := size(tier, group...)
		b := current[group[0].Options]
		if b != nil && (b.weight+weight > batchWeight || b.lanes+lanes > batchLanes) {
			b = nil
		}
		// The widths of an operation stay together even if they are too heavy, which also starts them early.
		for widths := range slices.Chunk(group, len(typeinfo.Widths)) {
			weight, lanes := size(tier, widths...)
			if b == nil || b.weight+weight > batchWeight {
				b = &open{}
				all, current[group[0].Options] = append(all, b), b
			}
			b.batch, b.weight, b.lanes = append(b.batch, widths...), b.weight+weight, b.lanes+lanes
		}
	}
	cost := func(b *open) uint64 { return uint64(b.weight) + b.lanes/lanesPerWeight }
	slices.SortStableFunc(all, func(a, b *open) int { return cmp.Compare(cost(b), cost(a)) })
	batches := make([]batch, len(all))
	for i, b := range all {
		batches[i] = b.batch
	}
	return batches
}

// groups returns the cases that share data, next to those that share inputs.
func groups(cases batch) (groups []batch) {
	for _, alike := range cases.partition(func(c *check.Case) string { return cmp.Or(c.Inputs, c.Group) }) {
		groups = append(groups, alike.partition(func(c *check.Case) string { return c.Group })...)
	}
	return groups
}

// partition brings together the cases that have the same options and key, unless that is empty.
func (b batch) partition(keyOf func(*check.Case) string) (parts []batch) {
	index := map[[2]string]int{}
	for _, c := range b {
		key := [2]string{c.Options, keyOf(c)}
		i, ok := index[key]
		if !ok || key[1] == "" {
			i, parts = len(parts), append(parts, nil)
			index[key] = i
		}
		parts[i] = append(parts[i], c)
	}
	return parts
}

func (b batch) names() []string {
	names := make([]string, len(b))
	for i, c := range b {
		names[i] = c.Name
	}
	return names
}

// halves splits a batch of several cases in two.
func (b batch) halves() []batch {
	if len(b) == 0 {
		return nil
	}
	return slices.Collect(slices.Chunk(b, (len(b)+1)/2))
}

func (b batch) without(others batch) batch {
	return slices.DeleteFunc(slices.Clone(b), func(c *check.Case) bool { return slices.Contains(others, c) })
}
