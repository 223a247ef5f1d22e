package math

import (
	"strings"
	"testing"

	"conform/harness/check"
	"conform/harness/inputs"
	"conform/harness/judge"
	"conform/harness/ulp/ulptest"
	"conform/typeinfo"
)

// BenchmarkHost times all that the host does for an input: generating it, the
// reference, and judging a result that is now and then one step off.
func BenchmarkHost(b *testing.B) {
	env := ulptest.Env(ulptest.IEEE, false)
	env.Tier = check.Exhaustive
	for _, c := range Suite.Cases() {
		name := strings.Split(c.Name, "/")
		if name[2] != "float" && name[2] != "double" || name[3] != "buffer" {
			continue
		}
		b.Run(name[1]+"-"+name[2], func(b *testing.B) {
			data := c.Make(env).Data
			parts := data.Parts()
			b.Run("random", func(b *testing.B) { benchmarkPart(b, data, parts[len(parts)-1]) })
			if whole := parts[len(parts)-2]; whole.Sweep != nil {
				b.Run("whole", func(b *testing.B) { benchmarkPart(b, data, whole) })
			}
		})
	}
}

// benchmarkPart takes blocks from all over a part.
func benchmarkPart(b *testing.B, data *check.Data, part check.Part) {
	b.Helper()
	var block judge.Block
	var outputs [16]typeinfo.Column
	fill := func(i int) { block.Fill(data, part, (2*i+1)*part.Blocks/len(outputs)/2) }
	for i := range outputs {
		fill(i)
		outputs[i] = nudged(&block.Block)
	}
	for b.Loop() {
		for i, got := range outputs {
			if fill(i); !block.Judge(got.Bytes).Clean() {
				b.Fatal("a right result was refused")
			}
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(outputs)*inputs.BlockLanes), "ns/lane")
}

func nudged(b *check.Block) typeinfo.Column {
	got := b.Want.Clone()
	for i := 0; i < got.Len(); i += 7 {
		if bits := got.At(i); bits&0xffff != 0 && b.Tolerance.Allows(i, bits^1) {
			got.Set(i, bits^1)
		}
	}
	return got
}
