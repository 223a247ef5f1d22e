package execute

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"conform/harness/check"
	"conform/harness/judge"
	"conform/results"
)

// group is the members that share their data.
type group struct {
	data    *check.Data
	parts   func() []check.Part
	members []*member
}

func groupsOf(members []*member) (groups []*group) {
	byKey := map[string]*group{}
	for _, m := range members {
		data := m.Check.Data
		g := byKey[data.Key]
		if g == nil || m.Check.Kernel != nil {
			g = &group{data: data, parts: sync.OnceValue(data.Parts)}
			if groups = append(groups, g); data.Key != "" && m.Check.Kernel == nil {
				byKey[data.Key] = g
			}
		}
		g.members = append(g.members, m)
	}
	return groups
}

// runGroup runs a group, and runs again whatever did not pass, to tell a failure from a flake.
func (r *Runner) runGroup(g *group) ([]results.Outcome, error) {
	r.enter(Host, g.members)
	if reason := g.members[0].tooLarge(); reason != "" {
		return []results.Outcome{{Name: g.members[0].name, Status: results.Skip, Message: reason}}, nil
	}
	if err := r.runPlace(g, r.options.Place); err != nil {
		return nil, err
	}
	outcomes := make([]results.Outcome, len(g.members))
	troubled := map[judge.Place][]*member{}
	for i, m := range g.members {
		outcomes[i] = m.tally.Outcome(m.name, m.Check)
		if at, ok := m.tally.Trouble(); ok {
			troubled[at] = append(troubled[at], m)
		}
	}
	steady := func(m *member) bool { return m.tally.Status() == outcomes[slices.Index(g.members, m)].Status }
	var doubtful []*member
	for at, members := range troubled {
		if err := r.runAgain(g, members, &at); err != nil {
			return nil, err
		}
		doubtful = append(doubtful, slices.DeleteFunc(members, steady)...)
	}
	// The fault may need the whole launch that it first showed in.
	slices.SortFunc(doubtful, func(a, b *member) int { return cmp.Compare(a.index, b.index) })
	if err := r.runAgain(g, doubtful, r.options.Place); err != nil {
		return nil, err
	}
	for _, m := range slices.DeleteFunc(doubtful, steady) {
		o := &outcomes[slices.Index(g.members, m)]
		o.Status, o.Message = results.Flake, cmp.Or(o.Message, "the output was wrong")+", but not when the case was run again"
	}
	return outcomes, nil
}

// tooLarge returns why a check's work-groups do not fit its kernel on this device, or "".
func (m *member) tooLarge() string {
	size := 1
	if k := m.Check.Kernel; k != nil {
		for _, n := range k.Range.Local {
			size *= n
		}
	}
	if limit := m.kernel.MaxGroupSize(); size > limit {
		return fmt.Sprintf("the case needs work-groups of %d, and the device allows its kernel %d", size, limit)
	}
	return ""
}

func (r *Runner) runAgain(g *group, members []*member, at *judge.Place) error {
	if len(members) == 0 {
		return nil
	}
	for _, m := range members {
		m.tally = judge.Tally{}
	}
	return r.runPlace(&group{g.data, g.parts, members}, at)
}

// runPlace runs one block of a group's data, or all of it.
func (r *Runner) runPlace(g *group, at *judge.Place) error {
	if at != nil {
		return r.readBack(g, g.members, at.Part, []int{at.Block})
	}
	sharing := len(g.members)
	if r.options.Careful {
		// A case on its own must meet what it met among others.
		sharing = sweptBlocks
	}
	for p, part := range g.parts() {
		var err error
		if !r.options.ReadBack && shouldSweep(r.env, sharing, part) {
			err = r.sweep(g, p)
		} else {
			err = r.readBack(g, g.members, p, count(0, part.Blocks))
		}
		if err != nil {
			return err
		}
		if part.Screen {
			g = &group{g.data, g.parts, unless(g.members, failed, "the first inputs gave wrong results")}
		}
		if len(g.members) == 0 {
			break
		}
	}
	return nil
}

func failed(t *judge.Tally) bool { return t.Status() == results.Fail }

// hopeful returns the members that are still worth running.
func hopeful(members []*member) []*member {
	return unless(members, (*judge.Tally).Hopeless, "most lanes were wrong")
}

// unless returns the members that need not stop, and tells the others why they do.
func unless(members []*member, stop func(*judge.Tally) bool, why string) (rest []*member) {
	for _, m := range members {
		if stop(&m.tally) {
			m.tally.Note(why + ", so the remaining inputs were not run")
		} else {
			rest = append(rest, m)
		}
	}
	return rest
}

// blameOne sees to it that misbehaviour of several cases together is not lost
// when none of them shows it alone.
func blameOne(members []*member, at judge.Place) {
	if !slices.ContainsFunc(members, func(m *member) bool { return m.tally.Status() == results.Fail }) {
		members[0].tally.Fault(at, "this kernel, or another with the same inputs, wrote outside its output")
	}
}

func count(from, to int) []int {
	numbers := make([]int, to-from)
	for i := range numbers {
		numbers[i] = from + i
	}
	return numbers
}
