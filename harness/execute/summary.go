package execute

import (
	"fmt"
	"slices"

	"conform/backend"
	"conform/harness/check"
	"conform/harness/digest"
	"conform/harness/inputs"
	"conform/typeinfo"
)

const (
	// heldBlocks is the most blocks that the host keeps at once.
	heldBlocks = 48
	// cachedBlocks is the fewest blocks whose summaries are worth a file.
	cachedBlocks = 256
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
	part, key := g.parts[p], cacheKey(r.env, g.data, g.parts[p])
	summaries := r.cache.Load(key, part.Blocks)
	stored := summaries != nil
	if foreseen := r.foreseen.take(g, p); !stored {
		summaries = foreseen
	}
	summaries = r.summarize(g, p, summaries, 1)
	size := r.chunkBlocks(g.data)
	if summaries[0].NeedsHost() {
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
		summaries = r.summarize(g, p, summaries, to)
		s := &span{Runner: r, group: g, part: p}
		for n := from; n < to; n++ {
			if summaries[n].Flags&digest.Void == 0 {
				s.numbers, s.summaries = append(s.numbers, n), append(s.summaries, summaries[n])
			}
		}
		if err := s.run(members); err != nil {
			return err
		}
	}
	if !stored {
		r.cache.Store(key, summaries)
	}
	return nil
}

func (r *Runner) readBackInstead(g *group, members []*member, part int, numbers []int) error {
	for _, m := range members {
		m.tally.Note(r.sweeper.distrust + ", so every output was read back")
	}
	return r.readBack(g, members, part, numbers)
}

// cacheKey names everything, beside the code, that a part's summaries depend
// on. It is empty for a part that is not cached.
func cacheKey(env *check.Env, data *check.Data, part check.Part) string {
	device := env.Device
	if data.Key == "" || part.Blocks < cachedBlocks {
		return ""
	}
	key := fmt.Sprintln(data.Key, part.Sweep.Key, part.Blocks, device.Embedded, env.BuildOptions)
	for _, t := range append([]typeinfo.Type{data.Out}, data.In...) {
		if t.IsFloat() {
			key += fmt.Sprintln(device.FP(t))
		}
	}
	return key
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

// summarize extends the summaries of a part's first blocks to at least n.
func (r *Runner) summarize(g *group, p int, summaries []digest.Summary, n int) []digest.Summary {
	from, part := len(summaries), g.parts[p]
	if from >= n {
		return summaries
	}
	summaries = slices.Grow(summaries, part.Blocks-from)[:n]
	known := r.inputDigests.of(part.Sweep)
	if from > 0 && summaries[0].NeedsHost() {
		if from == 1 {
			// The first block is computed once more, so that the whole span is held.
			from = 0
		}
		blocks := r.load(g, p, count(from, n))
		r.parallel(n-from, func(i int) { summaries[from+i] = digest.Resummarize(&blocks[i].Block, &known[from+i]) })
		return summaries
	}
	r.enter(Host, g.members)
	r.host.group = nil
	threads := r.supervisor.Threads()
	r.host.reserve(threads)
	spread(threads, n-from, func(thread, i int) {
		b := &r.host.blocks[thread].Block
		part.Fill(from+i, b)
		summaries[from+i] = digest.Resummarize(b, &known[from+i])
	})
	return summaries
}

// inputDigests holds what [digest.Resummarize] keeps for each block of the latest sweep.
type inputDigests struct {
	key   string
	known []uint64
}

func (d *inputDigests) of(sweep *inputs.Sweep) []uint64 {
	if d.key != sweep.Key || len(d.known) < sweep.Blocks {
		d.key, d.known = sweep.Key, make([]uint64, sweep.Blocks)
	}
	return d.known
}
