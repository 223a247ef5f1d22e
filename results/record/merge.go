package record

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"conform/results"
)

// ReadAll reads several records side by side.
func ReadAll(paths ...string) ([]*Run, error) {
	runs := make([]*Run, len(paths))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		group.Go(func() (err error) {
			runs[i], err = Read(path)
			return err
		})
	}
	return runs, group.Wait()
}

// Merge joins the shards stored at paths into the run that they were cut
// from. It fails unless each shard is there once and finished, all come from
// the same driver and settings, and together they hold exactly the selection.
// The shards' expectations must agree too, once amend, if set, has changed them.
func Merge(paths []string, amend func(*Expectations)) (*Run, error) {
	if len(paths) == 0 {
		return nil, errors.New("no shards to merge")
	}
	shards, err := ReadAll(paths...)
	if err != nil {
		return nil, err
	}
	first := shards[0]
	count := max(first.Shard.Count, 1)
	source := map[int]string{}
	for i, shard := range shards {
		if amend != nil {
			amend(&shard.Expected)
		}
		if err := belongs(shard, first); err != nil {
			return nil, fmt.Errorf("%s does not belong with %s: %w", paths[i], paths[0], err)
		}
		index := max(shard.Shard.Index, 1)
		if other, twice := source[index]; twice {
			return nil, fmt.Errorf("%s and %s are both shard %d/%d", other, paths[i], index, count)
		}
		source[index] = paths[i]
		if n := shard.unfinished(); n > 0 {
			return nil, fmt.Errorf("%s is unfinished, with no result for %d of its %d cases; repeat its command with --resume",
				paths[i], n, len(shard.Outcomes))
		}
	}
	if len(source) < count {
		return nil, fmt.Errorf("only %d of %d shards were given; missing: %s", len(source), count, absent(source, count))
	}
	merged := join(shards)
	if got := Select(merged.Names()); got != merged.Selection {
		return nil, fmt.Errorf("the shards hold %s, but the run selected %s", got, merged.Selection)
	}
	return merged, nil
}

func belongs(shard, first *Run) error {
	differences := conflicts(first.Header, shard.Header)
	differences.value("shard count", strconv.Itoa(max(first.Shard.Count, 1)), strconv.Itoa(max(shard.Shard.Count, 1)))
	if len(differences) > 0 {
		return fmt.Errorf("the driver or the settings differ:%s", differences)
	}
	a, b := first.Expected, shard.Expected
	if !maps.Equal(a.Baseline, b.Baseline) || !slices.Equal(a.Flakes, b.Flakes) {
		return errors.New("their baselines or flakes differ; choose with --baseline and --flakes")
	}
	return nil
}

func (r *Run) unfinished() (n int) {
	for i := range r.Outcomes {
		if r.Outcomes[i].Status == results.Missing {
			n++
		}
	}
	return n
}

// absent names the first few shards that have no source.
func absent(source map[int]string, count int) string {
	var missing []string
	for index := 1; index <= count; index++ {
		if _, given := source[index]; given {
			continue
		}
		if len(missing) == 10 {
			missing = append(missing, "...")
			break
		}
		missing = append(missing, Shard{index, count}.String())
	}
	return strings.Join(missing, ", ")
}

func join(shards []*Run) *Run {
	slices.SortFunc(shards, func(a, b *Run) int { return cmp.Compare(a.Shard.Index, b.Shard.Index) })
	merged := &Run{Header: shards[0].Header}
	merged.Shard = Shard{}
	parts := make([][]results.Outcome, len(shards))
	for i, shard := range shards {
		parts[i] = shard.Outcomes
		merged.Elapsed += shard.Elapsed
		if shard.Started.Before(merged.Started) {
			merged.Started = shard.Started
		}
	}
	merged.Outcomes = slices.Concat(parts...)
	merged.sort()
	return merged
}
