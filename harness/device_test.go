package harness_test

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"conform/backend"
	"conform/backend/mock"
	"conform/harness"
	"conform/harness/check"
	"conform/internal/testenv"
	"conform/results"
	"conform/typeinfo"
)

// onPoCL makes workers use the real driver, with the script's faults on top, and returns a configuration that chooses it.
func onPoCL(t *testing.T, script mock.Script) (harness.Config, *mock.Session) {
	t.Helper()
	config := harness.Config{Device: "Portable Computing Language"}
	script.Real = true
	driver := mock.Use(t, script)
	devices, err := harness.Devices(t.Context(), nil)
	if err == nil {
		_, err = harness.Choose(devices, config.Device)
	}
	testenv.Need(t, "PoCL", err)
	return config, driver
}

// misbehaviour is code that should copy three words, by the name of its case.
var misbehaviour = map[string]string{
	"sound":     "out[i] = in0[i];",
	"wrong":     "out[i] = in0[i] + (i == 2);",
	"unwritten": "if (i != 2) out[i] = in0[i];",
	"overrun":   "out[i] = in0[i]; if (i == 2) out[3] = 0;",
	"underrun":  "out[i] = in0[i]; if (i == 0) out[-1] = 0;",
	"spoiler":   "out[i] = in0[i]; ((global uint *)in0)[i] = 9;",
	"invalid":   "out[i] = undeclared;",
	"crash":     "out[i] = in0[i]; *(volatile global uint *)(size_t)in0[i] = 0;",
}

func copyingCases() (cases []check.Case) {
	data := check.Table([]typeinfo.Type{typeinfo.UInt}, typeinfo.UInt, func() check.Block {
		words := typeinfo.ColumnOf(typeinfo.UInt, []uint64{0, 4, 8})
		return check.Block{In: []typeinfo.Column{words}, Want: words}
	})
	data.Key = "three words"
	add := func(name string, made check.Check) {
		made.Data, made.Stride = data, 1
		cases = append(cases, check.Case{Name: "copy/" + name, Group: data.Key, Make: func(*check.Env) *check.Check { return &made }})
	}
	for _, name := range []string{"spoiler", "sound", "wrong", "unwritten", "overrun", "underrun", "invalid", "crash"} {
		add("shared/"+name, check.Check{Body: misbehaviour[name]})
	}
	three := backend.Range{Global: []int{3}}
	for _, name := range []string{"sound", "overrun"} {
		add("own/"+name, check.Check{Body: "size_t i = get_global_id(0); " + misbehaviour[name], Kernel: &check.Kernel{Range: three}})
	}
	add("exact", check.Check{Body: "vstore3(vload3(0, in0), 0, out);", Kernel: &check.Kernel{Range: backend.Range{Global: []int{1}}, ExactOutput: true}})
	return cases
}

func TestRealMisbehaviour(t *testing.T) {
	config, _ := onPoCL(t, mock.Script{})
	got := run(t, config, "copy")
	want := statuses{"copy/shared/crash": results.Crash}
	for name, message := range map[string]string{
		"shared/wrong": "", "shared/unwritten": "", "shared/overrun": "past the end", "own/overrun": "past the end",
		"shared/underrun": "before the start", "shared/spoiler": "changed its input", "shared/invalid": "undeclared identifier",
	} {
		if want["copy/"+name] = results.Fail; !strings.Contains(got["copy/"+name].Message, message) {
			t.Errorf("%s: got %q, want %q", name, got["copy/"+name].Message, message)
		}
	}
	got.expect(t, want)
	if o := got["copy/shared/unwritten"]; o.Wrong != 1 || !strings.Contains(fmt.Sprint(o.Traits), "nothing is stored") {
		t.Errorf("got %+v", o)
	}
}

// transcript is a trace that several goroutines may write to.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (s *transcript) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func TestExactBuffersEndAtTheirLastLane(t *testing.T) {
	config, _ := onPoCL(t, mock.Script{})
	trace := &transcript{}
	config.Trace = trace
	// Larger buffers are at hand by the time the second case runs.
	run(t, config, "toy/not/ushort/buffer", "copy/exact").expect(t, nil)
	run(t, config, "copy/shared/sound", "copy/exact").expect(t, nil)
	// The output has a guard in front, whose size is a multiple of 1024.
	sizes := map[int]int{}
	for _, m := range regexp.MustCompile(`(?m)^\[\d+\] clCreateBuffer\(.*size_t size = (\d+),`).FindAllStringSubmatch(trace.text.String(), -1) {
		var size int
		if _, err := fmt.Sscan(m[1], &size); err == nil && size%1024 == 12 {
			sizes[size]++
		}
	}
	if sizes[12] < 2 || sizes[1024+12] != 2 {
		t.Errorf("the buffers that end in three words have the sizes %v", sizes)
	}
}

func TestNoPlatformSaysWhatToDo(t *testing.T) {
	onPoCL(t, mock.Script{})
	t.Setenv("OCL_ICD_VENDORS", t.TempDir())
	t.Setenv("OCL_ICD_FILENAMES", "")
	if devices, err := harness.Devices(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "install a driver") {
		t.Errorf("got %v, %v", devices, err)
	}
}

func TestSampleOfRealCases(t *testing.T) {
	config, _ := onPoCL(t, mock.Script{})
	run(t, config, "integer_ops/mad_sat/*long*/buffer", "integer_ops/divide/int*/buffer*", "conversions/convert_int_sat_rte/double*/buffer",
		"conversions/vstorea_half_rtn/float*/buffer").expect(t, nil)
}

// The wrapper is preloaded, as `oclgrind COMMAND` does it.
func TestRudeDriverChangesNoReference(t *testing.T) {
	config, _ := onPoCL(t, mock.Script{})
	wrapper := filepath.Join(t.TempDir(), "rude.so")
	if out, err := exec.CommandContext(t.Context(), testenv.Program(t, "cc"), "-shared", "-fPIC", "-o", wrapper, "testdata/rude.c", "-lm").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	t.Setenv("LD_PRELOAD", wrapper)
	trace := &transcript{}
	config.Trace = trace
	run(t, config, "conversions/convert_double/float/buffer", "conversions/convert_int_sat_rtp/float/buffer",
		"conversions/convert_long_sat_rtn/double/buffer", "float_ops/add/double/buffer").expect(t, nil)
	if !strings.Contains(trace.text.String(), "rude: changed") {
		t.Error("the wrapper was passed over")
	}
}
