package shard_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"conform/harness/shard"
)

func randomItems(random *rand.Rand, n, groups int) []shard.Item {
	items := make([]shard.Item, n)
	for i := range items {
		items[i] = shard.Item{Name: fmt.Sprint("case", i), Group: fmt.Sprint(random.IntN(groups)), Cost: 1 << random.IntN(12)}
	}
	return items
}

func TestAssignBalancesWhateverTheOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, groups := range []int{1, 3, 50, 2000} {
		for _, count := range []int{1, 2, 7, 32} {
			items := randomItems(random, 3000, groups)
			placed := map[string]int{}
			loads := make([]uint64, count)
			var total uint64
			for i, s := range shard.Assign(items, count) {
				placed[items[i].Name] = s
				loads[s-1] += items[i].Cost
				total += items[i].Cost
			}
			if ratio := float64(slices.Max(loads)) * float64(count) / float64(total); ratio > 1.07 {
				t.Errorf("%d groups, %d shards: the heaviest has %.2f of the mean", groups, count, ratio)
			}
			random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
			for i, s := range shard.Assign(items, count) {
				if placed[items[i].Name] != s {
					t.Fatalf("%s moved when the order changed", items[i].Name)
				}
			}
		}
	}
}

func TestAssignKeepsSmallGroupsTogether(t *testing.T) {
	items := randomItems(rand.New(rand.NewPCG(3, 4)), 5000, 1000)
	home := map[string]int{}
	for i, s := range shard.Assign(items, 7) {
		if earlier, seen := home[items[i].Group]; seen && earlier != s {
			t.Fatalf("group %s is in shards %d and %d", items[i].Group, earlier, s)
		}
		home[items[i].Group] = s
	}
}

func TestAssignWithMoreShardsThanItems(t *testing.T) {
	if got := shard.Assign([]shard.Item{{Name: "b"}, {Name: "a"}}, 5); !slices.Equal(got, []int{2, 1}) {
		t.Errorf("got %v", got)
	}
}

func TestParse(t *testing.T) {
	const slurm = "SLURM_ARRAY_TASK_"
	for _, test := range []struct{ spec, env, want string }{
		{"2/7", "CI_NODE_INDEX=1 CI_NODE_TOTAL=3", "2/7"},
		{"0/7", "", "count from 1"},
		{"8/7", "", "count from 1"},
		{"1/0", "", "number of shards"},
		{"1/10001", "", "number of shards"},
		{"3", "", "want K/N"},
		{"auto/x", "", "want K/N"},
		{"auto/0", "", "number of shards"},
		{"auto", "CI_NODE_TOTAL=1", "none of"},
		{"auto", "CI_NODE_INDEX=3 CI_NODE_TOTAL=3", "3/3"},
		{"auto", "CI_NODE_INDEX=0 CI_NODE_TOTAL=3", "count from 1"},
		{"auto", "CI_NODE_INDEX=1", "CI_NODE_TOTAL is \"\""},
		{"auto/4", "CI_NODE_INDEX=1 CI_NODE_TOTAL=3", "is 3, not 4"},
		{"auto", "TEST_SHARD_INDEX=0 TEST_TOTAL_SHARDS=2", "1/2"},
		{"auto", "JOB_COMPLETION_INDEX=0", "auto/N"},
		{"auto/4", "JOB_COMPLETION_INDEX=3", "4/4"},
		{"auto", "$ID=5 $MIN=5 $COUNT=3", "1/3"},
		{"auto", "$ID=0 $MIN=0 $MAX=0 $COUNT=1", "1/1"},
		{"auto", "$ID=4 $MIN=0 $MAX=6 $STEP=2 $COUNT=4", "3/4"},
		{"auto", "$ID=2 $MIN=1 $MAX=9 $STEP=1 $COUNT=3", "gaps"},
		{"auto", "$ID=1 $MIN=1 $COUNT=3 CI_NODE_INDEX=2 CI_NODE_TOTAL=2", "choose with"},
	} {
		t.Run(test.spec+" "+test.env, func(t *testing.T) {
			setEnvironment(t, strings.ReplaceAll(test.env, "$", slurm))
			s, err := shard.Parse(test.spec)
			if err == nil && s.String() != test.want || err != nil && !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, %v; want %s", s, err, test.want)
			}
		})
	}
}

func TestParseAcknowledgesBazel(t *testing.T) {
	setEnvironment(t, "TEST_SHARD_INDEX=1 TEST_TOTAL_SHARDS=2")
	status := filepath.Join(t.TempDir(), "status")
	t.Setenv("TEST_SHARD_STATUS_FILE", status)
	if _, err := shard.Parse("auto"); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(status); err != nil {
		t.Error(err)
	}
}

// setEnvironment hides the scheduler that runs the tests, and sets NAME=value words.
func setEnvironment(t *testing.T, settings string) {
	t.Helper()
	for _, setting := range os.Environ() {
		name, _, _ := strings.Cut(setting, "=")
		for _, prefix := range []string{"SLURM_", "JOB_", "CI_NODE_", "TEST_"} {
			if strings.HasPrefix(name, prefix) {
				t.Setenv(name, "")
			}
		}
	}
	for setting := range strings.FieldsSeq(settings) {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
}
