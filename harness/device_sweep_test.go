package harness_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"conform/backend/mock"
	"conform/class"
	"conform/harness/check"
	"conform/harness/op"
	"conform/results"
)

var wholeSweep = flag.Bool("sweep32", false, "sweep all 2^32 inputs on PoCL, which takes a minute")

// plantedOps have 2^24 and 2^32 inputs. Each has a sound twin, and one whose code is wrong for a single input.
func plantedOps() []op.Op {
	widths := []int{1, 4}
	small := op.Binary("mix", func(a uint16, b uint8) (uint16, class.Class) { return a*3 ^ uint16(b), class.Defined })
	large := op.Unary("triple", func(a uint32) (uint32, class.Class) { return a * 3, class.Defined })
	const mix = "({R})(a * (ushort)3) ^ convert_ushort{n}(b)"
	return []op.Op{
		{Name: "24", Variant: "sound", Ref: small, Widths: widths, Expr: mix},
		{Name: "24", Variant: "faulty", Ref: small, Widths: widths[1:], Expr: mix + " ^ as_ushort{n}(a == (ushort)0xbeef && convert_ushort{n}(b) == (ushort)0xd3) & (ushort)1"},
		{Name: "32", Variant: "sound", Ref: large, Widths: widths[:1], Expr: "a * 3"},
		{Name: "32", Variant: "faulty", Ref: large, Widths: widths[1:], Expr: "a * 3 ^ as_uint{n}(a == 0xdeadbeef) & 1"},
	}
}

const (
	faulty24  = "planted/24/ushort4/buffer-faulty"
	sound24   = "planted/24/ushort4/buffer-sound"
	culprit24 = "a = 48879 (0xbeef), b = 211 (0xd3)"
)

// sweepOnPoCL runs the small planted operations through the real fill and digest kernels.
func sweepOnPoCL(t *testing.T, script mock.Script) (outcomes, *mock.Session) {
	t.Helper()
	config, driver := onPoCL(t, script)
	config.Tier = check.Exhaustive
	return run(t, config, "planted/24"), driver
}

// expectCulprit checks that a case failed for one input alone, out of at least so many.
func (got outcomes) expectCulprit(t *testing.T, name, operands string, lanes uint64) {
	t.Helper()
	if o := got[name]; o.Status != results.Fail || o.Wrong != 1 || o.Lanes < lanes || o.Mismatches[0].Operands != operands {
		t.Errorf("got %+v, want one wrong lane, at %s", o, operands)
	}
}

func (got outcomes) notes() (notes string) {
	for _, o := range got {
		notes += strings.Join(o.Notes, "\n")
	}
	return notes
}

// The kernels have one work-item to a block on a CPU, and many on a GPU.
func TestSweepNamesTheOneWrongInput(t *testing.T) {
	for _, gpu := range []bool{false, true} {
		got, driver := sweepOnPoCL(t, mock.Script{GPU: gpu})
		got.expect(t, statuses{faulty24: results.Fail})
		got.expectCulprit(t, faulty24, culprit24, 1<<24)
		if driver.Launches(mock.Fill) == 0 || got.notes() != "" {
			t.Errorf("after %d fills, the notes are %q", driver.Launches(mock.Fill), got.notes())
		}
	}
}

func TestSweepOf32Bits(t *testing.T) {
	if !*wholeSweep {
		t.Skip("needs -sweep32")
	}
	const faulty, sound = "planted/32/uint4/buffer-faulty", "planted/32/uint/buffer-sound"
	// One launch in thousands is dropped too.
	config, driver := onPoCL(t, mock.Script{Faults: []mock.Fault{{Kind: mock.Dropped, Case: sound, After: 3000, Times: 1}}})
	config.Tier = check.Exhaustive
	got := run(t, config, "planted/32")
	got.expect(t, statuses{faulty: results.Fail, sound: results.Flake})
	got.expectCulprit(t, faulty, "a = 3735928559 (0xdeadbeef)", 1<<32)
	if t.Logf("%+v", got[faulty]); driver.Launches(mock.Fill) == 0 || got.notes() != "" {
		t.Errorf("after %d fills, the notes are %q", driver.Launches(mock.Fill), got.notes())
	}
}

func TestDroppedLaunchOfTheKernelUnderTest(t *testing.T) {
	// By then both outputs have held right answers.
	got, _ := sweepOnPoCL(t, mock.Script{Faults: []mock.Fault{{Kind: mock.Dropped, Case: sound24, After: 5, Times: 1}}})
	got.expect(t, statuses{faulty24: results.Fail, sound24: results.Flake})
}

func TestFaultyHelperKernelOnPoCL(t *testing.T) {
	for _, kernel := range []string{mock.Fill, mock.Digest} {
		for _, kind := range []mock.Kind{mock.Dropped, mock.WrongLane} {
			t.Run(fmt.Sprint(kernel, " ", kind), func(t *testing.T) {
				got, _ := sweepOnPoCL(t, mock.Script{Faults: []mock.Fault{{Kind: kind, Case: kernel, After: 4, Times: 1}}})
				got.expect(t, statuses{faulty24: results.Fail})
				got.expectCulprit(t, faulty24, culprit24, 1<<24)
				if !strings.Contains(got.notes(), kernel) {
					t.Errorf("the notes %q do not name the kernel", got.notes())
				}
			})
		}
	}
}

func TestDigestCacheChangesNoVerdict(t *testing.T) {
	config, _ := onPoCL(t, mock.Script{})
	config.Tier = check.Exhaustive
	verify := func(t *testing.T) {
		t.Helper()
		got := run(t, config, "planted/24")
		got.expect(t, statuses{faulty24: results.Fail})
		if got.expectCulprit(t, faulty24, culprit24, 1<<24); got.notes() != "" {
			t.Errorf("the notes are %q", got.notes())
		}
	}
	t.Run("written by two runs at once", func(t *testing.T) {
		for range 2 {
			t.Run("", func(t *testing.T) {
				t.Parallel()
				verify(t)
			})
		}
	})
	cache, _ := os.UserCacheDir()
	entries, _ := filepath.Glob(filepath.Join(cache, "conform", "digests", "*", "*"))
	if len(entries) != 1 {
		t.Fatalf("the cache holds %q, want one entry", entries)
	}
	path := entries[0]
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	half := content[: len(content)/2 : len(content)/2]
	for _, c := range []struct {
		state  string
		change func() error
	}{
		{"filled", func() error { return nil }},
		{"truncated", func() error { return os.WriteFile(path, half, 0o600) }},
		{"damaged", func() error { return os.WriteFile(path, append(half, make([]byte, len(content)-len(half))...), 0o600) }},
		{"read-only", func() error { return errors.Join(os.Truncate(path, 1), os.Chmod(path, 0o400)) }},
		{"blocked", func() error { return errors.Join(os.Remove(path), os.Mkdir(path, 0o700)) }},
	} {
		if err := c.change(); err != nil {
			t.Fatal(err)
		}
		t.Run(c.state, verify)
	}
}
