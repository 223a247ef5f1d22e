package shard

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"conform/results/record"
)

// MaxCount is the greatest number of shards.
const MaxCount = 10000

// Parse reads the value of --shard: "K/N", "auto", or "auto/N" for a scheduler
// that gives no count. Only the last two look at the environment.
func Parse(spec string) (record.Shard, error) {
	indexText, countText, hasCount := strings.Cut(spec, "/")
	index, indexErr := strconv.Atoi(indexText)
	count, countErr := strconv.Atoi(countText)
	auto := indexText == "auto"
	switch {
	case auto && !hasCount:
		return detect(0)
	case countErr != nil || indexErr != nil && !auto:
		return record.Shard{}, fmt.Errorf("--shard %q: want K/N, such as 2/7, or auto", spec)
	case auto && count > 0:
		return detect(count)
	}
	s := record.Shard{Index: index, Count: count}
	if err := validate(s); err != nil {
		return s, fmt.Errorf("--shard %s: %w", spec, err)
	}
	return s, nil
}

func validate(s record.Shard) error {
	if s.Count < 1 || s.Count > MaxCount {
		return fmt.Errorf("the number of shards must be from 1 to %d", MaxCount)
	}
	if s.Index < 1 || s.Index > s.Count {
		return fmt.Errorf("shards count from 1 to %d", s.Count)
	}
	return nil
}

// scheduler is a system that tells each job which shard it is.
type scheduler struct {
	index string // the variable whose presence gives the scheduler away
	first int
	count string // empty if the user must give the count
}

const slurmIndex = "SLURM_ARRAY_TASK_ID"

var schedulers = []scheduler{
	{index: slurmIndex, count: "SLURM_ARRAY_TASK_COUNT"},
	{index: "JOB_COMPLETION_INDEX"},
	{index: "CI_NODE_INDEX", first: 1, count: "CI_NODE_TOTAL"},
	{index: "TEST_SHARD_INDEX", count: "TEST_TOTAL_SHARDS"},
}

// detect asks the schedulers. given is the user's count, or 0.
func detect(given int) (record.Shard, error) {
	var found record.Shard
	var source string
	for _, s := range schedulers {
		if os.Getenv(s.index) == "" {
			continue
		}
		shard, err := s.read(given)
		if err != nil {
			return shard, fmt.Errorf("--shard auto: %s=%s: %w", s.index, os.Getenv(s.index), err)
		}
		if source != "" && shard != found {
			return shard, fmt.Errorf("--shard auto: %s says shard %s but %s says %s; choose with --shard K/N", source, found, s.index, shard)
		}
		found, source = shard, s.index
	}
	if source == "" {
		return found, errors.New("--shard auto: none of SLURM_ARRAY_TASK_ID, JOB_COMPLETION_INDEX, CI_NODE_INDEX and TEST_SHARD_INDEX is set; use --shard K/N")
	}
	// Bazel fails a sharded test that does not acknowledge the variables.
	if status := os.Getenv("TEST_SHARD_STATUS_FILE"); status != "" {
		return found, os.WriteFile(status, nil, 0o666)
	}
	return found, nil
}

func (s scheduler) read(given int) (record.Shard, error) {
	index, err := number(s.index)
	if err != nil {
		return record.Shard{}, err
	}
	count := given
	switch {
	case s.count != "":
		if count, err = number(s.count); err != nil {
			return record.Shard{}, err
		}
		if given != 0 && given != count {
			return record.Shard{}, fmt.Errorf("%s is %d, not %d", s.count, count, given)
		}
	case given == 0:
		return record.Shard{}, errors.New("this scheduler does not say how many shards there are; use --shard auto/N")
	}
	if s.index == slurmIndex {
		if index, err = arrayPosition(index, count); err != nil {
			return record.Shard{}, err
		}
	}
	shard := record.Shard{Index: index - s.first + 1, Count: count}
	return shard, validate(shard)
}

// arrayPosition finds a task's place, from 0, in a Slurm array that may start
// anywhere and have a step.
func arrayPosition(id, count int) (int, error) {
	first, err := number("SLURM_ARRAY_TASK_MIN")
	if err != nil {
		return 0, err
	}
	step, _ := number("SLURM_ARRAY_TASK_STEP")
	step = max(step, 1)
	last, _ := number("SLURM_ARRAY_TASK_MAX")
	if end := first + (count-1)*step; cmp.Or(last, end) != end || (id-first)%step != 0 {
		return 0, errors.New("the array has gaps; use a range such as --array=1-7, or --shard K/N")
	}
	return (id - first) / step, nil
}

func number(variable string) (int, error) {
	n, err := strconv.Atoi(strings.TrimSpace(os.Getenv(variable)))
	if err != nil {
		return 0, fmt.Errorf("%s is %q, not a number", variable, os.Getenv(variable))
	}
	return n, nil
}
