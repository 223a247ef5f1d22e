package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"conform/backend"
)

// bench is the two programs and their device.
type bench struct {
	cts, conform string
	limit        time.Duration
	device       *backend.Facts
}

// timing is one run.
type timing struct {
	wall time.Duration
	// cut says that the run was stopped at the limit.
	cut   bool
	lanes string
}

func (t timing) String() string { return t.atLeast(fmt.Sprintf("%.1f s", t.wall.Seconds())) }

func (t timing) over(other timing) string {
	return t.atLeast(fmt.Sprintf("%.1fx", t.wall.Seconds()/other.wall.Seconds()))
}

func (t timing) atLeast(text string) string {
	if t.cut {
		return ">" + text
	}
	return text
}

// compare times a row once for each state of the caches. Each program has caches of its own, which start empty.
func (b *bench) compare(ctx context.Context, r row, caches []string, report func(cache string, theirs, ours timing)) (err error) {
	folder, err := os.MkdirTemp("", "conform-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	skips := filepath.Join(folder, "skips.txt")
	if err := os.WriteFile(skips, []byte(r.skips), 0o600); err != nil {
		return err
	}
	for _, cache := range caches {
		ours, err := b.timeConform(ctx, filepath.Join(folder, "conform"), append([]string{"run", "--skips", skips}, r.cases...))
		if err != nil {
			return err
		}
		theirs, err := b.timeCTS(ctx, filepath.Join(folder, "cts"), r)
		if err != nil {
			return err
		}
		if report(cache, theirs, ours); theirs.cut {
			// A run that was stopped has not filled its caches.
			break
		}
	}
	return nil
}

// measure runs a program on the device, and returns what it printed and its exit status.
func (b *bench) measure(ctx context.Context, cache, program string, args []string) (_ timing, output string, status int, _ error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.WaitDelay = time.Second
	cmd.Env = append(os.Environ(), "CL_DEVICE_TYPE=CL_DEVICE_TYPE_ALL", "CUDA_CACHE_DISABLE=0",
		"CL_PLATFORM_INDEX="+strconv.Itoa(b.device.PlatformIndex), "CL_DEVICE_INDEX="+strconv.Itoa(b.device.DeviceIndex))
	for _, variable := range []string{"XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH", "MESA_SHADER_CACHE_DIR", "NEO_CACHE_DIR"} {
		cmd.Env = append(cmd.Env, variable+"="+cache)
	}
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return timing{}, "", 0, err
	}
	start := time.Now()
	printed, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		return timing{}, "", 0, err
	}
	return timing{wall: time.Since(start)}, string(printed), cmd.ProcessState.ExitCode(), nil
}

var (
	ourDevice   = regexp.MustCompile(`(?m)^Device +(.*)\nDriver +(.*)$`)
	ourLanes    = regexp.MustCompile(`(?m)^Lanes compared +(\S+)$`)
	theirDevice = regexp.MustCompile(`Compute Device Name = (.*), Compute Device Vendor = .*, Compute Device Version = (.*), CL C Version`)
	theirEnd    = regexp.MustCompile(`(?m)^(PASSED|FAILED) (\d+ of \d+ tests|test)\.`)
)

func (b *bench) timeConform(ctx context.Context, cache string, args []string) (timing, error) {
	t, output, status, err := b.measure(ctx, cache, b.conform, args)
	if err != nil {
		return t, err
	}
	lanes := ourLanes.FindStringSubmatch(output)
	if lanes == nil || status != 0 && status != 1 {
		return t, fmt.Errorf("conform gave no verdict:\n%s", tail(output))
	}
	t.lanes = lanes[1]
	return t, sameDevice("conform", ourDevice, output, b.device.Name, b.device.Platform+" "+b.device.Driver)
}

func (b *bench) timeCTS(ctx context.Context, cache string, r row) (timing, error) {
	limited, cancel := context.WithTimeout(ctx, b.limit)
	defer cancel()
	t, output, _, err := b.measure(limited, cache, r.program, r.tests)
	if err = errors.Join(err, ctx.Err()); err != nil {
		return t, err
	}
	if t.cut = limited.Err() != nil; !t.cut && !theirEnd.MatchString(output) {
		return t, fmt.Errorf("the CTS did not finish:\n%s", tail(output))
	}
	return t, sameDevice("the CTS", theirDevice, output, b.device.Name, b.device.VersionText)
}

// sameDevice checks the device and the driver that a program says it used.
func sameDevice(who string, pattern *regexp.Regexp, output, name, driver string) error {
	used := pattern.FindStringSubmatch(output)
	if used == nil {
		return fmt.Errorf("%s did not name its device:\n%s", who, tail(output))
	}
	if strings.TrimSpace(used[1]) != name || strings.TrimSpace(used[2]) != driver {
		return fmt.Errorf("%s ran on %s (%s), not on %s (%s)", who, used[1], used[2], name, driver)
	}
	return nil
}

func tail(output string) string { return output[max(0, len(output)-2000):] }
