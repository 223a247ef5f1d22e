package execute

import (
	"context"

	"conform/harness/check"
	"conform/harness/digest"
	"conform/kernels"
)

// Foresight is references that were computed before there was a device: a GPU
// takes seconds to open when many processes ask at once.
type Foresight map[foreseenPart][]digest.Summary

type foreseenPart struct {
	key  string
	part int
}

// Foresee summarizes the sweeps of some cases that are not cached, in the order
// that they run in, until the context ends.
func Foresee(ctx context.Context, env *check.Env, cache *digest.Cache, cases []check.Case) Foresight {
	var (
		foresight = Foresight{}
		digests   inputDigests
		block     check.Block
	)
	var members []*member
	for _, c := range cases {
		if made := c.Make(env); made.Skip == "" {
			members = append(members, &member{Entry: kernels.Entry{Check: made}})
		}
	}
	for _, g := range groupsOf(members) {
		if ctx.Err() != nil || g.data.Key == "" {
			continue
		}
		for p, part := range g.data.Parts() {
			if !shouldSweep(env, len(g.members), part) || cache.Load(cacheKey(env, g.data, part), part.Blocks) != nil {
				continue
			}
			var summaries []digest.Summary
			for n := 0; n < part.Blocks && ctx.Err() == nil && (n == 0 || !summaries[0].NeedsHost()); n++ {
				part.Fill(n, &block)
				summaries = append(summaries, digest.Resummarize(&block, &digests.of(part.Sweep)[n]))
			}
			foresight[foreseenPart{g.data.Key, p}] = summaries
		}
	}
	return foresight
}

// take returns, once, the summaries of as many of a part's first blocks as were foreseen.
func (f Foresight) take(g *group, part int) []digest.Summary {
	at := foreseenPart{g.data.Key, part}
	defer delete(f, at)
	return f[at]
}
