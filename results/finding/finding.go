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
// across operations if they are all about one special kind of value, all give
// one error message, or are all confined to one vector width or to the same
// NDRanges. So do the crashes and the hangs of a suite in which nothing passes.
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
	passed := survey(v)
	joined := map[key][]*results.Outcome{}
	for k, bucket := range buckets {
		for trait, cases := range splitByTrait(bucket) {
			k := k
			k.cause = trait
			dead := (k.outcome == results.Crash || k.outcome == results.Timeout) && !passed.suites[k.suite]
			if special(trait) || k.detail != "" || dead {
				k.family = ""
			} else if shape := confinedTo(cases); shape != "" && passed.mixed[family{k.suite, k.family}] {
				k.family, k.cause = "", shape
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
	status, outcome        results.Status
	suite, family          string
	symptom, detail, cause string
}

type family struct{ suite, name string }

func keyOf(o *results.Outcome, status results.Status) key {
	f := familyOf(results.ParseName(o.Name))
	k := key{status: status, outcome: o.Status, suite: f.suite, family: f.name, symptom: symptom(o)}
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

// shape is a case's vector width, or what its name has in place of a type.
func shape(n results.Name) string {
	if n.Typed() {
		return n.Width()
	}
	return n.Type
}

// passes says where a run has passing cases.
type passes struct {
	suites map[string]bool
	// mixed holds the families that pass in two shapes or more, in which a
	// failure in certain shapes alone says something.
	mixed map[family]bool
}

func survey(v *gate.Verdict) passes {
	first, p := map[family]string{}, passes{map[string]bool{}, map[family]bool{}}
	for i := range v.Outcomes {
		if v.Outcomes[i].Status != results.Pass {
			continue
		}
		name := results.ParseName(v.Outcomes[i].Name)
		if f := familyOf(name); first[f] == "" {
			first[f], p.suites[name.Suite] = shape(name), true
		} else if !p.mixed[f] && first[f] != shape(name) {
			p.mixed[f] = true
		}
	}
	return p
}

// confinedTo returns the one vector width that all the cases have, or their
// shapes if they have no type, or else "".
func confinedTo(cases []*results.Outcome) string {
	shapes := distinct(cases, shape)
	if len(shapes) == 1 && shapes[0] != "1" || !results.ParseName(cases[0].Name).Typed() {
		return strings.Join(shapes, " ")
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

// simpler prefers small batches, narrow vectors and short names. half comes
// last, since few devices could run its reproducer for comparison.
func simpler(a, b *results.Outcome) int {
	x, y := results.ParseName(a.Name), results.ParseName(b.Name)
	return cmp.Or(
		cmp.Compare(len(a.Batch), len(b.Batch)),
		cmp.Compare(strings.Count(x.Type, "half"), strings.Count(y.Type, "half")),
		shorter(x.Width(), y.Width()),
		shorter(a.Name, b.Name))
}
