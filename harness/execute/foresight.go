package execute

import (
	"context"
	"fmt"
	"slices"

	"conform/harness/check"
	"conform/harness/digest"
	"conform/harness/inputs"
	"conform/kernels"
	"conform/typeinfo"
)

// cachedBlocks is the fewest blocks whose summaries are worth a file.
const cachedBlocks = 256

// Foresight computes the summaries of a batch's sweeps ahead of the device,
// or finds them in the cache. It does without a device.
type Foresight struct {
	env       *check.Env
	cache     *digest.Cache
	forecasts map[partOf]*forecast
	// blocks has one for each thread.
	blocks []check.Block
	// inputs holds what [digest.Resummarize] keeps for each block of the sweep that has inputsKey.
	inputs    []uint64
	inputsKey string
}

// partOf names a part by the key of its data or, if that has none, by the data itself.
type partOf struct {
	key  string
	data *check.Data
	part int
}

// forecast is the summaries of a part's first blocks: at least one.
type forecast struct {
	check.Part
	summaries []digest.Summary
	// unstored is the key under which the cache still lacks them, or "".
	unstored string
}

// NewForesight returns a foresight. The cache may be nil.
func NewForesight(env *check.Env, cache *digest.Cache) *Foresight {
	return &Foresight{env: env, cache: cache, forecasts: map[partOf]*forecast{}}
}

// Prepare works on the cases that will run next, until the context ends: a GPU takes seconds to open.
func (f *Foresight) Prepare(ctx context.Context, cases []check.Case) {
	var members []*member
	for _, c := range cases {
		if made := c.Make(f.env); made.Skip == "" {
			members = append(members, &member{Entry: kernels.Entry{Check: made}})
		}
	}
	groups := groupsOf(members)
	for n, g := range groups {
		for p := 0; ctx.Err() == nil && g.data.Key != "" && p < len(g.parts()); p++ {
			if part := g.parts()[p]; shouldSweep(f.env, len(g.members), part) {
				f.foresee(f.begin(g, p), part.Blocks, groups[n+1:], func() (int, bool) { return 1, ctx.Err() == nil })
			}
		}
	}
}

// foresee extends an open forecast to n blocks. Later groups on the same sweep
// get theirs at the same time, so that each block's inputs are generated once.
// Between steps, pace says how many threads to use, and whether to go on.
func (f *Foresight) foresee(own *forecast, n int, later []*group, pace func() (threads int, more bool)) {
	if !own.isOpen() {
		return
	}
	open := []*forecast{own}
	for _, other := range later {
		for q, part := range other.parts() {
			if shouldSweep(f.env, len(other.members), part) && part.Sweep.Key == own.Sweep.Key && part.Blocks == own.Blocks {
				if c := f.begin(other, q); c.isOpen() && len(c.summaries) == len(own.summaries) {
					open = append(open, c)
				}
			}
		}
	}
	const blocksPerStep = 128
	for len(own.summaries) < n {
		threads, more := pace()
		if !more {
			break
		}
		f.extend(open, threads, min(n-len(own.summaries), threads*max(1, blocksPerStep/len(open))))
	}
}

// isOpen reports whether there is more to foresee. Blocks that need the host are summarized as they run.
func (c *forecast) isOpen() bool { return len(c.summaries) < c.Blocks && !c.summaries[0].NeedsHost() }

// begin returns the forecast for a part, as far as it has got.
func (f *Foresight) begin(g *group, p int) *forecast {
	name := partOf{key: g.data.Key, part: p}
	if name.key == "" {
		name.data = g.data
	}
	c := f.forecasts[name]
	if c == nil {
		c = &forecast{Part: g.parts()[p]}
		key := f.cacheKey(g.data, c.Part)
		if c.summaries = f.cache.Load(key, c.Blocks); c.summaries == nil {
			c.unstored = key
			f.extend([]*forecast{c}, 1, 1)
		}
		f.forecasts[name] = c
	}
	return c
}

// extend adds n summaries to each of some forecasts, which have the same sweep and have got equally far.
func (f *Foresight) extend(forecasts []*forecast, threads, n int) {
	from, known := len(forecasts[0].summaries), f.inputDigests(forecasts[0].Sweep)
	for _, c := range forecasts {
		c.summaries = slices.Grow(c.summaries, c.Blocks-from)[:from+n]
	}
	for len(f.blocks) < threads {
		f.blocks = append(f.blocks, check.Block{})
	}
	spread(threads, n, func(thread, i int) {
		b := &f.blocks[thread]
		for k, c := range forecasts {
			b.Generated = k > 0 && !b.Repaired
			c.Fill(from+i, b)
			c.summaries[from+i] = digest.Resummarize(b, &known[from+i])
		}
	})
}

func (f *Foresight) inputDigests(sweep *inputs.Sweep) []uint64 {
	if f.inputsKey != sweep.Key || len(f.inputs) < sweep.Blocks {
		f.inputsKey, f.inputs = sweep.Key, make([]uint64, sweep.Blocks)
	}
	return f.inputs
}

// store caches a complete forecast.
func (f *Foresight) store(c *forecast) {
	f.cache.Store(c.unstored, c.summaries)
	c.unstored = ""
}

// forget drops the forecasts once their batch has run.
func (f *Foresight) forget() { clear(f.forecasts) }

// cacheKey names everything, beside the code, that a part's summaries depend
// on. It is empty for a part that is not cached.
func (f *Foresight) cacheKey(data *check.Data, part check.Part) string {
	if data.Key == "" || part.Blocks < cachedBlocks {
		return ""
	}
	key := fmt.Sprintln(data.Key, part.Sweep.Key, part.Blocks, f.env.Device.Embedded, f.env.BuildOptions)
	for _, t := range append([]typeinfo.Type{data.Out}, data.In...) {
		if t.IsFloat() {
			key += fmt.Sprintln(f.env.Device.FP(t))
		}
	}
	return key
}
