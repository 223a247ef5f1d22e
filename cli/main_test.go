package cli_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"conform/backend/mock"
	"conform/cl"
	"conform/cli"
	"conform/harness/check"
	"conform/harness/worker"
	"conform/internal/testenv"
	"conform/suites"
	"conform/typeinfo"
)

// The test binary is also the command, on the mock driver wherever CONFORM_MOCK is set.
func TestMain(m *testing.M) {
	all := append(suites.All(), check.Suite{Name: "tiny", Cases: tinyCases})
	mock.ServeIfAsked(all)
	worker.ServeIfAsked(all, cl.Driver{})
	testscript.Main(m, map[string]func(){"conform": func() { cli.Main(all...) }})
}

// tinyCount cases fill several programs, and cost next to nothing to run.
const tinyCount = 1200

func tinyCases() (cases []check.Case) {
	for n := range uint64(tinyCount) {
		data := check.Table([]typeinfo.Type{typeinfo.UInt}, typeinfo.UInt, func() check.Block {
			return check.Block{
				In:   []typeinfo.Column{typeinfo.ColumnOf(typeinfo.UInt, []uint64{0, 1})},
				Want: typeinfo.ColumnOf(typeinfo.UInt, []uint64{n, n + 1}),
			}
		})
		cases = append(cases, check.Case{Name: fmt.Sprintf("tiny/add%d/uint/%d", n/10, n%10), Make: func(*check.Env) *check.Check {
			return &check.Check{Expression: fmt.Sprint("a + ", n), Body: fmt.Sprintf("out[i] = in0[i] + %d;", n), Stride: 1, Data: data}
		}})
	}
	return cases
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv(mock.Variable, "{}")
			env.Setenv("XDG_CACHE_HOME", env.WorkDir+"/.cache")
			env.Values[testKey{}] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "pocl": usePoCL},
	})
}

type testKey struct{}

// exits runs conform, and demands an exit status: "exits 1 run tiny".
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec("conform", args[1:]...); err != nil {
		got = exitStatus(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// usePoCL replaces the mock by the real thing.
func usePoCL(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Setenv(mock.Variable, "")
	ts.Setenv("OCL_ICD_VENDORS", os.Getenv("OCL_ICD_VENDORS"))
	err := ts.Exec("conform", "devices")
	if err == nil && !strings.Contains(ts.ReadFile("stdout"), "Portable Computing Language") {
		err = os.ErrNotExist
	}
	testenv.Need(ts.Value(testKey{}).(testing.TB), "PoCL", err)
}
