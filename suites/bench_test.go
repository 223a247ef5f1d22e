package suites_test

import (
	"slices"
	"strings"
	"testing"

	"conform/backend"
	"conform/harness/catalog"
	"conform/harness/check"
	"conform/harness/digest"
	"conform/harness/inputs"
	"conform/suites"
)

// BenchmarkReferences gives the host's cost for a lane of a sweep: its inputs,
// its reference, the repair of undefined inputs and the digests. Each figure
// is the mean over the distinct references whose cases match.
func BenchmarkReferences(b *testing.B) {
	device := &backend.Facts{HalfFP: 0xff, FloatFP: 0xff, DoubleFP: 0xff}
	for _, sample := range []struct {
		name, pattern string
		tier          check.Tier
	}{
		{"integer_ops", "integer_ops/*/*/buffer*", check.Full},
		{"integer_to_integer", "conversions/convert_*/*int/buffer", check.Full},
		{"floating_source", "conversions/convert_*/double/buffer conversions/convert_*/float/buffer", check.Full},
		{"long_to_floating", "conversions/convert_float*/*long/buffer conversions/convert_double*/*long/buffer", check.Full},
		{"every_float", "conversions/convert_*/float/buffer", check.Exhaustive},
		{"every_int", "conversions/convert_*/int/buffer", check.Exhaustive},
	} {
		b.Run(sample.name, func(b *testing.B) {
			cases, err := catalog.New(suites.All()).Select(strings.Fields(sample.pattern), sample.tier)
			if err != nil {
				b.Fatal(err)
			}
			var parts []check.Part
			seen := map[string]bool{}
			for _, c := range cases {
				if !seen[c.Group] {
					seen[c.Group] = true
					all := c.Make(&check.Env{Device: device, Tier: sample.tier}).Data.Parts()
					parts = append(parts, slices.MaxFunc(all, func(a, b check.Part) int { return a.Blocks - b.Blocks }))
				}
			}
			var block check.Block
			n := 0
			for b.Loop() {
				for _, part := range parts {
					part.Fill(n*7919%part.Blocks, &block)
					digest.Summarize(&block)
					n++
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(n*inputs.BlockLanes), "ns/lane")
		})
	}
}
