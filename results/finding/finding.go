// Package finding groups the failures of a run by their likely cause.
package finding

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"conform/results"
	"conform/results/gate"
)

// Finding is a set of cases that seem to go wrong for one reason.
type Finding struct {
	// Status is what the gate made of each of the cases, so a new failure is
	// never hidden among expected ones.
	Status results.Status
	// Cases are sorted by name, and Example is the simplest of them.
	Cases   []*results.Outcome
	Example *results.Outcome
	// Traits are true of every wrong lane of every case.
	Traits []string
	// Reproducer, if set, is a C file for one of the cases, relative to the output folder.
	Reproducer string
}

// Group returns the findings of a run: those that fail the gate first, then
// the larger first.
//
// Cases fall together if they go wrong in the same way, in one operation or
// family of operations, on inputs that share a trait. Such groups then join
// across operations if they are all about one special kind of value, or all
// confined to one vector width.
func Group(v *gate.Verdict) []Finding {
	buckets := map[key][]*results.Outcome{}
	for i := range v.Outcomes {
		if o := &v.Outcomes[i]; o.Status.Faulty() || o.Status == results.Warn {
			k := keyOf(o, v.Statuses[i])
			buckets[k] = append(buckets[k], o)
		}
	}
	if len(buckets) == 0 {
		return nil
	}
	mixed := mixedWidths(v)
	joined := map[key][]*results.Outcome{}
	for k, bucket := range buckets {
		for trait, cases := range splitByTrait(bucket) {
			k := k
			k.cause = trait
			if special(trait) {
				k.family = ""
			} else if width := soleWidth(cases); width != "" && mixed[family{k.suite, k.family}] {
				k.family, k.cause = "", width
			}
			joined[k] = append(joined[k], cases...)
		}
	}
	findings := make([]Finding, 0, len(joined))
	for k, cases := range joined {
		slices.SortFunc(cases, func(a, b *results.Outcome) int { return strings.Compare(a.Name, b.Name) })
		findings = append(findings, Finding{Status: k.status, Cases: cases, Example: slices.MinFunc(cases, simpler), Traits: commonTraits(cases)})
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.urgency(), b.urgency()), cmp.Compare(len(b.Cases), len(a.Cases)), strings.Compare(a.Example.Name, b.Example.Name))
	})
	return findings
}

func (f *Finding) urgency() int {
	switch {
	case !gate.Passes(f.Status):
		return 0
	case f.Status == results.Warn:
		return 1
	}
	return 2
}

type key struct {
	status                 results.Status
	suite, family          string
	symptom, detail, cause string
}

type family struct{ suite, name string }

func keyOf(o *results.Outcome, status results.Status) key {
	f := familyOf(results.ParseName(o.Name))
	k := key{status: status, suite: f.suite, family: f.name, symptom: symptom(o)}
	if o.Status == results.Fail && len(o.Mismatches) == 0 {
		k.detail = variable.ReplaceAllString(Gist(o.Message), "")
	}
	return k
}

// variable matches what differs between two build errors of one kind: places,
// quoted names and numbers.
var variable = regexp.MustCompile(`\S*/\S*|'[^']*'|\d+`)

// familyOf treats as one the built-ins that spell their types in their names.
func familyOf(n results.Name) family {
	for _, prefix := range []string{"convert_", "cast_", "as_", "vload_half", "vloada_half", "vstore_half", "vstorea_half"} {
		if strings.HasPrefix(n.Operation, prefix) {
			return family{n.Suite, prefix}
		}
	}
	return family{n.Suite, n.Operation}
}

// special reports whether a trait names a kind of value that drivers tend to
// mishandle in many operations at once.
func special(trait string) bool {
	return strings.HasSuffix(trait, " is NaN") || strings.HasSuffix(trait, " is infinite") || strings.HasSuffix(trait, " is subnormal")
}

// splitByTrait files each case under the most telling of its traits: a special
// one, or else the one that most cases of the bucket share.
func splitByTrait(bucket []*results.Outcome) map[string][]*results.Outcome {
	weight := map[string]int{}
	for _, o := range bucket {
		for _, trait := range o.Traits {
			weight[trait]++
		}
	}
	for trait := range weight {
		if special(trait) {
			weight[trait] += len(bucket)
		}
	}
	split := map[string][]*results.Outcome{}
	for _, o := range bucket {
		var best string
		if len(o.Traits) > 0 {
			best = slices.MaxFunc(o.Traits, func(a, b string) int { return cmp.Or(cmp.Compare(weight[a], weight[b]), strings.Compare(b, a)) })
		}
		split[best] = append(split[best], o)
	}
	return split
}

// mixedWidths finds the families that pass at two widths or more, in which a
// failure at one width alone says something.
func mixedWidths(v *gate.Verdict) map[family]bool {
	first, mixed := map[family]string{}, map[family]bool{}
	for i := range v.Outcomes {
		if v.Outcomes[i].Status != results.Pass {
			continue
		}
		name := results.ParseName(v.Outcomes[i].Name)
		if f := familyOf(name); first[f] == "" {
			first[f] = name.Width()
		} else if first[f] != name.Width() {
			mixed[f] = true
		}
	}
	return mixed
}

// soleWidth returns the vector width that all the cases have, or "".
func soleWidth(cases []*results.Outcome) string {
	if widths := distinct(cases, results.Name.Width); len(widths) == 1 && widths[0] != "1" {
		return widths[0]
	}
	return ""
}

// distinct lists the values that one part of the cases' names takes.
func distinct(cases []*results.Outcome, part func(results.Name) string) []string {
	seen := map[string]bool{}
	for _, o := range cases {
		seen[part(results.ParseName(o.Name))] = true
	}
	return slices.SortedFunc(maps.Keys(seen), shorter)
}

func shorter(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b)) }

func commonTraits(cases []*results.Outcome) []string {
	traits := slices.Clone(cases[0].Traits)
	for _, o := range cases[1:] {
		traits = slices.DeleteFunc(traits, func(trait string) bool { return !slices.Contains(o.Traits, trait) })
	}
	return traits
}

// simpler prefers small batches, narrow vectors and short names.
func simpler(a, b *results.Outcome) int {
	return cmp.Or(
		cmp.Compare(len(a.Batch), len(b.Batch)),
		shorter(results.ParseName(a.Name).Width(), results.ParseName(b.Name).Width()),
		shorter(a.Name, b.Name))
}
