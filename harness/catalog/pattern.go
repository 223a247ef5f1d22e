package catalog

import (
	"strings"

	"conform/harness/check"
)

// pattern remembers whether it matched anything, and the lowest tier of what it did.
type pattern struct {
	text     string
	segments []string
	matched  bool
	tier     check.Tier
}

// patternSet looks plain patterns up, so that a long list of names stays cheap.
type patternSet struct {
	all, starred []*pattern
	plain        map[string]*pattern
}

func newPatternSet(texts []string) *patternSet {
	set := &patternSet{plain: map[string]*pattern{}}
	for _, text := range texts {
		text = strings.TrimSuffix(strings.TrimSpace(text), "/")
		p := &pattern{text: text, segments: strings.Split(text, "/")}
		switch {
		case strings.Contains(text, "*"):
			set.starred = append(set.starred, p)
		case set.plain[text] != nil:
			continue
		default:
			set.plain[text] = p
		}
		set.all = append(set.all, p)
	}
	return set
}

// reaches reports whether any pattern could match a case of the suite.
func (set *patternSet) reaches(suite string) bool {
	for _, p := range set.all {
		if matchSegment(p.segments[0], suite) {
			return true
		}
	}
	return false
}

func (set *patternSet) match(name string, tier check.Tier) (found bool) {
	note := func(p *pattern) {
		if !p.matched || tier < p.tier {
			p.matched, p.tier = true, tier
		}
		found = true
	}
	for end := len(name); end > 0 && len(set.plain) > 0; end = strings.LastIndexByte(name[:end], '/') {
		if p := set.plain[name[:end]]; p != nil {
			note(p)
		}
	}
	for _, p := range set.starred {
		if p.matches(name) {
			note(p)
		}
	}
	return found
}

func (p *pattern) matches(name string) bool {
	for _, want := range p.segments {
		segment, rest, _ := strings.Cut(name, "/")
		if segment == "" || !matchSegment(want, segment) {
			return false
		}
		name = rest
	}
	return true
}

func matchSegment(pattern, segment string) bool {
	head, pattern, starred := strings.Cut(pattern, "*")
	segment, ok := strings.CutPrefix(segment, head)
	if !ok || !starred {
		return ok && segment == ""
	}
	for {
		head, pattern, starred = strings.Cut(pattern, "*")
		if !starred {
			return strings.HasSuffix(segment, head)
		}
		if _, segment, ok = strings.Cut(segment, head); !ok {
			return false
		}
	}
}
