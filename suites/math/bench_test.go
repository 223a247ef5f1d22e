package math

import (
	"strings"
	"testing"

	"conform/harness/check"
	"conform/harness/judge"
	"conform/harness/ulp/ulptest"
	"conform/typeinfo"
)

// BenchmarkHost times all that the host does for a random input: generating it,
// the reference, and judging a result that is now and then one step off.
func BenchmarkHost(b *testing.B) {
	env := ulptest.Env(ulptest.IEEE, false)
	for _, c := range Suite.Cases() {
		name := strings.Split(c.Name, "/")
		if name[2] != "float" && name[2] != "double" || name[3] != "buffer" && name[3] != "buffer-relaxed" {
			continue
		}
		b.Run(strings.Join(name[1:], "-"), func(b *testing.B) {
			data := c.Make(env).Data
			parts := data.Parts()
			var block judge.Block
			block.Fill(data, parts[len(parts)-1], 0)
			got := nudged(&block.Block)
			for b.Loop() {
				if block.Fill(data, parts[len(parts)-1], 0); !block.Judge(got.Bytes).Clean() {
					b.Fatal("a right result was refused")
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*got.Len()), "ns/lane")
		})
	}
}

func nudged(b *check.Block) typeinfo.Column {
	got := b.Want.Clone()
	for i := 0; i < got.Len(); i += 7 {
		if bits := got.At(i); bits<<3&b.Want.Type.Mask() != 0 && b.Tolerance.Allows(i, bits^1) && !got.Type.IsInf(bits) {
			got.Set(i, bits^1)
		}
	}
	return got
}
