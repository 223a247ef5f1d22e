package harness_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"conform/backend/mock"
	"conform/harness"
)

// running reports whether a process exists, other than as a zombie that nobody has reaped.
func running(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func allEnd(pids []int) bool {
	return eventually(func() bool { return !slices.ContainsFunc(pids, running) })
}

func TestNoWorkerOutlivesItsParent(t *testing.T) {
	const role = "CONFORM_TEST_PARENT"
	if os.Getenv(role) != "" {
		run(t, harness.Config{Jobs: 2}, "tiny")
		return
	}
	driver := inject(t, mock.Fault{Kind: mock.Hang})
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), role+"=1")
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(func() bool { return driver.Strikes() == 2 })
	workers := driver.Workers()
	if len(workers) != 2 || !running(workers[0]) || !running(workers[1]) {
		t.Errorf("the workers are %v, want two that hang", workers)
	}
	if err := parent.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = parent.Wait() // It says only that the parent was killed.
	if !allEnd(workers) {
		t.Errorf("of the workers %v, some are still running", workers)
		for _, pid := range slices.DeleteFunc(workers, func(pid int) bool { return !running(pid) }) {
			_ = syscall.Kill(pid, syscall.SIGKILL) // The test has failed already.
		}
	}
}

func TestNoWorkerOutlivesItsPool(t *testing.T) {
	driver := inject(t, mock.Fault{Kind: mock.Hang, Case: tiny(0)})
	if _, err := try(untilStruck(t, driver, 1), t, harness.Config{Jobs: 3}, "tiny"); err == nil {
		t.Error("a cancelled run gave no error")
	}
	if workers := driver.Workers(); len(workers) == 0 || !allEnd(workers) {
		t.Errorf("of the workers %v, some are still running", workers)
	}
}
