package report_test

import (
	"fmt"
	"testing"

	"conform/results/diff"
	"conform/results/internal/sample"
	"conform/results/record"
	"conform/results/report"
)

func store(b *testing.B, run *record.Run) string {
	b.Helper()
	folder, err := record.Claim(b.TempDir(), false)
	must(b, err)
	defer folder.Release()
	must(b, folder.Save(run))
	return folder.Path
}

// BenchmarkLarge times what each command does with 500,000 outcomes, from the
// files that it reads to those that it writes.
func BenchmarkLarge(b *testing.B) {
	for _, failEvery := range []int{50, 1} {
		b.Run(fmt.Sprintf("%d%%fail", 100/failEvery), func(b *testing.B) {
			run := sample.Large(500000, failEvery)
			whole, shards := store(b, run), make([]string, 7)
			for k := range shards {
				part := &record.Run{Header: run.Header}
				part.Shard = record.Shard{Index: k + 1, Count: len(shards)}
				for i := k; i < len(run.Outcomes); i += len(shards) {
					part.Outcomes = append(part.Outcomes, run.Outcomes[i])
				}
				shards[k] = store(b, part)
			}
			measure := func(name string, work func()) {
				b.Run(name, func(b *testing.B) {
					for b.Loop() {
						work()
					}
				})
			}
			measure("read", func() {
				_, err := record.Read(whole)
				must(b, err)
			})
			measure("report", func() {
				run, err := record.Read(whole)
				must(b, err)
				write(b, run)
			})
			measure("merge", func() {
				run, err := record.Merge(shards, nil)
				must(b, err)
				store(b, run)
				write(b, run)
			})
			measure("diff", func() {
				runs, err := record.ReadAll(whole, whole)
				must(b, err)
				report.DiffText(diff.Compare(runs[0], runs[1]), 20)
			})
		})
	}
}
