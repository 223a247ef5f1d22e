package execute

import (
	"conform/backend"
	"conform/harness/check"
	"conform/harness/digest"
	"conform/harness/inputs"
	"conform/typeinfo"
)

const (
	// heldBlocks is the most blocks that the host keeps at once.
	heldBlocks = 48
	// sweptBlocks is the fewest blocks, over all the cases that share them, that a GPU is quicker to digest.
	sweptBlocks = 16
)

// shouldSweep reports whether a part is better checked by digests on the device.
func shouldSweep(env *check.Env, cases int, part check.Part) bool {
	device := env.Device
	if part.Sweep == nil || !device.Has(typeinfo.ULong.Feature()) {
		return false
	}
	if device.Kind&backend.CPU != 0 {
		// Reading back is free here. Digests pay only by sparing the reference.
		return env.Tier == check.Exhaustive && part.Blocks > heldBlocks
	}
	return part.Blocks > 1 && part.Blocks*cases >= sweptBlocks
}

// sweep runs a part on the device, a large chunk at a time.
func (r *Runner) sweep(g *group, p int) (err error) {
	if r.sweeper == nil {
		r.enter(Helping, nil)
		if r.sweeper, err = newSweeper(r.device); err != nil {
			return err
		}
	}
	r.enter(Host, g.members)
	part := r.foresight.begin(g, p)
	size := r.chunkBlocks(g.data)
	if part.summaries[0].NeedsHost() {
		size = min(size, heldBlocks)
	}
	for from := 0; from < part.Blocks; from += size {
		to, members := min(from+size, part.Blocks), hopeful(g.members)
		if len(members) == 0 {
			return nil
		}
		if r.sweeper.distrust != "" {
			return r.readBackInstead(g, members, p, count(from, part.Blocks))
		}
		r.summarize(g, p, part, to)
		s := &span{Runner: r, group: g, part: p}
		for n := from; n < to; n++ {
			if part.summaries[n].Flags&digest.Void == 0 {
				s.numbers, s.summaries = append(s.numbers, n), append(s.summaries, part.summaries[n])
			}
		}
		if err := s.run(members); err != nil {
			return err
		}
	}
	r.foresight.store(part)
	return nil
}

func (r *Runner) readBackInstead(g *group, members []*member, part int, numbers []int) error {
	for _, m := range members {
		m.tally.Note(r.sweeper.distrust + ", so every output was read back")
	}
	return r.readBack(g, members, part, numbers)
}

// chunkBlocks returns how many blocks of the data fit the runner's share of the device.
func (r *Runner) chunkBlocks(data *check.Data) int {
	device := r.device.Facts()
	lanes := uint64(1) << 27
	if device.Kind&backend.CPU != 0 {
		lanes = 1 << 20
	}
	// Buffers are kept between groups, so each must fit whatever the others have grown to.
	for _, t := range append([]typeinfo.Type{data.Out}, data.In...) {
		lanes = min(lanes, min(r.options.Memory/(check.MaxInputs+2), device.MaxAllocation/2)/uint64(t.Size()))
	}
	return int(max(1, lanes/inputs.BlockLanes))
}

// summarize extends a forecast to at least n blocks. The host then holds those that need it.
func (r *Runner) summarize(g *group, p int, c *forecast, n int) {
	r.foresight.foresee(c, n, r.later, func() (int, bool) {
		r.enter(Host, g.members)
		return r.supervisor.Threads(), true
	})
	from := len(c.summaries)
	if from >= n {
		return
	}
	if from == 1 {
		// The first block is computed once more, so that the whole span is held.
		from = 0
	}
	c.summaries = c.summaries[:n]
	blocks, known := r.load(g, p, count(from, n)), r.foresight.inputDigests(c.Sweep)
	r.parallel(n-from, func(i int) { c.summaries[from+i] = digest.Resummarize(&blocks[i].Block, &known[from+i]) })
}
