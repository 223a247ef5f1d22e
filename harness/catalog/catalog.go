// Package catalog finds cases by name and by pattern.
package catalog

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"conform/harness/check"
)

// Catalog is a set of suites. Each is enumerated only when it is needed.
type Catalog struct {
	suites []*suite
}

type suite struct {
	check.Suite
	cases  func() []check.Case
	byName func() map[string]int
}

// New returns the catalog of the given suites.
func New(suites []check.Suite) *Catalog {
	c := &Catalog{}
	for _, s := range suites {
		entry := &suite{Suite: s, cases: func() []check.Case { return nil }}
		if s.Cases != nil {
			entry.cases = sync.OnceValue(s.Cases)
		}
		entry.byName = sync.OnceValue(func() map[string]int {
			cases := entry.cases()
			index := make(map[string]int, len(cases))
			for i := range cases {
				index[cases[i].Name] = i
			}
			return index
		})
		c.suites = append(c.suites, entry)
	}
	return c
}

func (c *Catalog) suiteOf(name string) *suite {
	first, _, _ := strings.Cut(name, "/")
	if i := slices.IndexFunc(c.suites, func(s *suite) bool { return s.Name == first }); i >= 0 {
		return c.suites[i]
	}
	return nil
}

// Find returns the case that has exactly this name, whatever its tier.
func (c *Catalog) Find(name string) (check.Case, error) {
	if s := c.suiteOf(name); s != nil {
		if i, ok := s.byName()[name]; ok {
			return s.cases()[i], nil
		}
		if s.Resolve != nil {
			return s.Resolve(name)
		}
	}
	return check.Case{}, fmt.Errorf("there is no case named %q", name)
}

// Select returns the cases of a tier that match any of the patterns, or all
// of them if there is no pattern, in the order that the suites give them. A
// pattern that selects nothing is an error.
//
// A pattern matches whole segments from the left, and "*" in it stands for
// any text within a segment.
func (c *Catalog) Select(patterns []string, tier check.Tier) ([]check.Case, error) {
	if len(patterns) == 0 {
		patterns = []string{"*"}
	}
	set := newPatternSet(patterns)
	var selected []check.Case
	for _, s := range c.suites {
		if !set.reaches(s.Name) {
			continue
		}
		cases := s.cases()
		for i := range cases {
			if set.match(cases[i].Name, cases[i].Tier) && cases[i].Tier <= tier {
				selected = append(selected, cases[i])
			}
		}
	}
	for _, p := range set.all {
		switch s := c.suiteOf(p.text); {
		case p.matched && p.tier <= tier:
		case p.matched:
			return nil, fmt.Errorf("the cases that match %q start at a higher tier: add --tier %s", p.text, p.tier)
		case s != nil && s.Resolve != nil:
			resolved, err := s.Resolve(p.text)
			if err != nil {
				return nil, fmt.Errorf("no case matches %q: %w", p.text, err)
			}
			selected = append(selected, resolved)
		default:
			return nil, fmt.Errorf("no case matches %q: %s", p.text, c.advice(p.text))
		}
	}
	return selected, nil
}

// advice says where to look for what a pattern was meant to select.
func (c *Catalog) advice(pattern string) string {
	if s := c.suiteOf(pattern); s != nil {
		return "`conform list " + s.Name + "` shows the names in that suite"
	}
	var names []string
	for _, s := range c.suites {
		if s.Cases != nil {
			names = append(names, s.Name)
		}
	}
	return "a name starts with its suite (" + strings.Join(names, ", ") + "); `conform list` shows them all"
}
