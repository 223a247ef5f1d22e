package execute

import (
	"errors"

	"conform/backend"
	"conform/harness/check"
	"conform/kernels"
)

// Refusal is a build error that the log puts down to particular cases.
type Refusal struct {
	*backend.BuildError
	// Blamed holds the log's lines about each of them.
	Blamed map[int][]string
}

// isLong reports whether running the cases takes so long that compiling them apart is worth it.
func isLong(cases []check.Case, tier check.Tier) bool {
	return len(cases) > 0 && cases[0].Lanes != nil && cases[0].Lanes(tier) >= 1<<29
}

func (r *Runner) build(members []*member, options string, apart bool) (backend.Program, error) {
	checks := make([]*check.Check, len(members))
	for i, m := range members {
		checks[i] = m.Check
	}
	var rendered kernels.Program
	if apart {
		rendered = kernels.RenderApart(checks)
	} else {
		rendered = kernels.Render(checks, r.env.Device, options)
	}
	r.enter(Building, members)
	program, err := r.device.Build(rendered.Source, options)
	if refused := new(backend.BuildError); errors.As(err, &refused) {
		refusal := &Refusal{refused, map[int][]string{}}
		for i, lines := range kernels.Blame(refused.Log) {
			if i < len(members) {
				refusal.Blamed[members[i].index] = lines
			}
		}
		return nil, refusal
	} else if err != nil {
		return nil, err
	}
	for i, m := range members {
		m.Entry = rendered.Entries[i]
		if m.kernel, err = program.Kernel(m.Kernel); err != nil {
			return nil, err
		}
		m.groupLimit = kernels.GroupLimit(options, m.kernel.MaxGroupSize())
		// Some drivers finish compiling at a kernel's first launch. An empty
		// one keeps that, and its faults, from being put down to one case.
		if m.Check.IsBranch() && m.Branch == 0 {
			if err := m.launch(0, nil, nil, 0); err != nil {
				return nil, err
			}
		}
	}
	return program, r.device.Finish()
}
