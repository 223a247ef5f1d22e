package suites_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"conform/backend"
	"conform/class"
	"conform/harness/check"
	"conform/harness/inputs"
	"conform/harness/judge"
	"conform/mtrand"
	"conform/results"
	"conform/typeinfo"
)

// TestEveryCase proves that each registered case can pass and can fail. It
// passes on its expected output, and fails if one lane is wrong or unwritten.
func TestEveryCase(t *testing.T) {
	for suite, cases := range registered() {
		t.Run(suite, func(t *testing.T) { examineAll(t, &check.Env{Device: richDevice(), Seed: 1}, cases, 1) })
	}
}

// The device has more latitude here, and still not so much that a case cannot fail.
func TestSomeCasesOnAnEmbeddedDevice(t *testing.T) {
	device := richDevice()
	device.Embedded, device.AddressBits, device.MaxGroupSize, device.MaxItemSizes = true, 32, 64, []int{64, 64, 16}
	device.HalfFP, device.FloatFP = backend.RoundToZero, backend.RoundToZero
	for suite, cases := range registered() {
		t.Run(suite, func(t *testing.T) { examineAll(t, &check.Env{Device: device, Seed: 2}, cases, 23) })
	}
}

// examineAll examines one in so many of the groups of cases.
func examineAll(t *testing.T, env *check.Env, cases []check.Case, oneIn int) {
	t.Helper()
	var order []string
	groups := map[string][]check.Case{}
	for _, c := range cases {
		key := cmp.Or(c.Group, c.Name)
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], c)
	}
	var all errgroup.Group
	var problems, examined atomic.Int64
	all.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < len(order); i += oneIn {
		all.Go(func() error {
			e := examiner{env: env, shared: map[string]*findings{}}
			for _, c := range groups[order[i]] {
				if err := e.examine(c); err != nil && problems.Add(1) <= 20 {
					t.Errorf("%s: %v", c.Name, err)
				}
			}
			examined.Add(int64(e.examined))
			return nil
		})
	}
	if _ = all.Wait(); problems.Load() > 0 || examined.Load() == 0 || oneIn == 1 && int(examined.Load()) < len(cases)*9/10 {
		t.Errorf("%d cases have problems; %d of %d were not skipped", problems.Load(), examined.Load(), len(cases))
	}
}

// examiner examines the cases of one group.
type examiner struct {
	env      *check.Env
	shared   map[string]*findings
	examined int
}

// findings is what holds for all cases with the same data.
type findings struct {
	// Each tally has judged all the data: as expected, with one lane wrong, and with one unwritten.
	right, wrong, unwritten judge.Tally
	// failure is Warn for the few cases whose result the CTS demands and the specification does not.
	failure results.Status
	lengths []int
	defined int
	content uint64
	// probe is a few of the inputs, with their expected output.
	probe check.Block
	// compared holds the declarations whose data has been compared in full.
	compared map[string]bool
}

var digits = regexp.MustCompile(`\d+`)

// declaration is roughly a case's name without its width, and without its build variant.
func declaration(name string) string {
	n := results.ParseName(name)
	return n.Operation + digits.ReplaceAllString(strings.Replace(n.Form, "noopt", "buffer", 1), "")
}

func (e *examiner) examine(c check.Case) error {
	if c.Missing(e.env.Device) != "" {
		return nil
	}
	made := c.Make(e.env)
	if made.Skip != "" {
		return nil
	}
	e.examined++
	data := made.Data
	if data.Key != "" && c.Group == "" {
		return errors.New("its data has a key, but the case has no group")
	}
	f, err := e.shared[data.Key], error(nil)
	if f == nil || data.Key == "" {
		r := mtrand.Stream(e.env.Seed, c.Name)
		if f, err = judgeAll(data, chooser{r, class.Defined}); f.defined == 0 {
			f, err = judgeAll(data, chooser{r, class.Customary})
			f.failure = results.Warn
		}
		e.shared[data.Key], f.compared = f, map[string]bool{}
	} else if !f.describes(data, !f.compared[declaration(c.Name)]) {
		err = fmt.Errorf("its data differs from other data with the key %q", data.Key)
	}
	if f.compared[declaration(c.Name)] = true; err != nil {
		return err
	}
	if made.Expression == "" || made.Body == "" || len(data.In) > check.MaxInputs {
		return errors.New("it lacks code, or has too many inputs")
	}
	if made.Kernel != nil && len(f.lengths) != 1 {
		return errors.New("its kernel has one range, but its data is not one block")
	}
	if made.Kernel == nil && slices.ContainsFunc(f.lengths, func(n int) bool { return n%made.Stride != 0 }) {
		return fmt.Errorf("work-items of %d lanes do not cover blocks of %v", made.Stride, f.lengths)
	}
	for _, try := range []struct {
		output string
		tally  *judge.Tally
		want   results.Status
	}{{"its expected output", &f.right, results.Pass}, {"one wrong lane", &f.wrong, f.failure}, {"one unwritten lane", &f.unwritten, f.failure}} {
		if try.tally == &f.wrong && e.unbounded(c.Name) {
			continue
		}
		if o := try.tally.Outcome(c.Name, made); o.Status != try.want {
			return fmt.Errorf("%s gives %s: %s", try.output, o.Status, o.Message)
		}
	}
	return nil
}

var (
	unboundedAnywhere = regexp.MustCompile(`^math/native_|^float_ops/(mad|mix|smoothstep)/(half|double)`)
	unboundedEmbedded = regexp.MustCompile(`^float_ops/(mad|mix|smoothstep|fast_\w+)/`)
)

// unbounded reports whether the specification allows any value from a case, so that only a missing one can fail.
func (e *examiner) unbounded(name string) bool {
	return unboundedAnywhere.MatchString(name) || e.env.Device.Embedded && unboundedEmbedded.MatchString(name)
}

var hashSeed = maphash.MakeSeed()

// eachBlock visits the blocks that would be run, and returns a hash of them.
func eachBlock(data *check.Data, visit func(*judge.Block, check.Part, int)) uint64 {
	var hash maphash.Hash
	hash.SetSeed(hashSeed)
	var reused judge.Block
	for _, part := range data.Parts() {
		for n := range part.Blocks {
			b := &reused
			if part.Sweep == nil {
				b = &judge.Block{}
			}
			if b.Fill(data, part, n); b.Void {
				continue
			}
			for _, c := range append([]typeinfo.Column{b.Want}, b.In...) {
				maphash.WriteComparable(&hash, [2]uint64{uint64(c.Type), maphash.Bytes(hashSeed, c.Bytes)})
			}
			maphash.WriteComparable(&hash, [3]any{class.Count(b.Classes, class.Defined), class.CountCompared(b.Classes), b.Tolerance == nil})
			visit(b, part, n)
		}
	}
	return hash.Sum64()
}

// describes reports whether the findings hold for more data: by a probe, and if thorough by all of it.
func (f *findings) describes(data *check.Data, thorough bool) bool {
	if f.probe.In != nil {
		b := check.Block{In: f.probe.In}
		if data.Evaluate(&b); !bytes.Equal(b.Want.Bytes, f.probe.Want.Bytes) || !slices.Equal(b.Classes, f.probe.Classes) {
			return false
		}
		for lane := 0; f.probe.Tolerance != nil && lane < b.Want.Len(); lane += 37 {
			if b.Tolerance == nil || !slices.Equal(b.Tolerance.Allowed(lane), f.probe.Tolerance.Allowed(lane)) {
				return false
			}
		}
	}
	return !thorough || eachBlock(data, func(*judge.Block, check.Part, int) {}) == f.content
}

func judgeAll(data *check.Data, r chooser) (f *findings, err error) {
	f = &findings{failure: results.Fail}
	var wrong, unwritten *judge.Verdict
	f.content = eachBlock(data, func(b *judge.Block, part check.Part, n int) {
		if err = cmp.Or(err, wellFormed(data, b, part, n)); err != nil {
			return
		}
		if f.lengths = append(f.lengths, b.Want.Len()); f.probe.In == nil && data.Evaluate != nil && data.Key != "" {
			for _, in := range b.In {
				f.probe.In = append(f.probe.In, clone(in.Slice(0, min(in.Len(), 2*inputs.Period))))
			}
			data.Evaluate(&f.probe)
		}
		f.defined += class.Count(b.Classes, class.Defined)
		right := b.Judge(b.Want.Bytes)
		f.right.Add(judge.Place{}, right)
		// Only one block has the bad lane.
		for _, bad := range []struct {
			verdict **judge.Verdict
			tally   *judge.Tally
			spoil   func(*judge.Block, chooser) (*judge.Verdict, error)
		}{{&wrong, &f.wrong, withWrongLane}, {&unwritten, &f.unwritten, withUnwrittenLane}} {
			v := right
			if *bad.verdict == nil && err == nil {
				*bad.verdict, err = bad.spoil(b, r)
				v = cmp.Or(*bad.verdict, right)
			}
			bad.tally.Add(judge.Place{}, v)
		}
	})
	return f, err
}

func clone(c typeinfo.Column) typeinfo.Column {
	return typeinfo.Column{Type: c.Type, Bytes: slices.Clone(c.Bytes)}
}

func wellFormed(data *check.Data, b *judge.Block, part check.Part, n int) error {
	switch {
	case b.Want.Type != data.Out || len(b.Classes) != b.Want.Len() || len(b.Classes) == 0:
		return errors.New("its expectations are not of the declared type, or lack classes")
	case !slices.EqualFunc(b.In, data.In, func(c typeinfo.Column, t typeinfo.Type) bool { return c.Type == t && c.Len() > 0 }):
		return errors.New("its inputs are empty, or not of the declared types")
	case class.Count(b.Classes, class.Undefined) > 0:
		return fmt.Errorf("it sends an undefined input: %s", data.Operands(&b.Block, slices.Index(b.Classes, class.Undefined)))
	case part.Sweep == nil:
		return nil
	case b.Want.Len() != inputs.BlockLanes || class.Count(b.Classes, class.Untouched) > 0 || b.Observe != nil:
		return errors.New("a digest cannot stand for a block of its sweep")
	case b.Repaired:
		return nil
	}
	generated := make([]typeinfo.Column, len(b.In))
	if part.Sweep.Fill(n, generated); !slices.EqualFunc(generated, b.In, func(a, b typeinfo.Column) bool { return bytes.Equal(a.Bytes, b.Bytes) }) {
		return errors.New("its inputs are not those of its sweep, and are not marked as repaired")
	}
	return nil
}

// chooser picks lanes of one class at random.
type chooser struct {
	*mtrand.Rand
	class class.Class
}

func (r chooser) lanes(b *judge.Block) (lanes []int) {
	for range 16 {
		from := r.IntN(len(b.Classes))
		if i := slices.Index(b.Classes[from:], r.class); i >= 0 {
			lanes = append(lanes, from+i)
		}
	}
	return lanes
}

// withWrongLane judges an output with the least error in one lane. It returns nil if any output would do.
func withWrongLane(b *judge.Block, r chooser) (*judge.Verdict, error) {
	mask := b.Want.Type.Mask()
	for _, lane := range r.lanes(b) {
		want := b.Want.At(lane)
		allowed := []check.Span{{Low: want, High: want}}
		if b.Tolerance != nil {
			allowed = append(allowed, b.Tolerance.Allowed(lane)...)
		}
		for _, span := range allowed {
			for _, v := range []uint64{(span.High + 1) & mask, (span.Low - 1) & mask} {
				if !slices.ContainsFunc(allowed, func(s check.Span) bool { return s.Low <= v && v <= s.High }) {
					return judgeWith(b, lane, v)
				}
			}
		}
	}
	return nil, nil
}

// withUnwrittenLane judges an output in which one lane keeps its poison. If the
// tolerance allows that value, it is one lane in each vector of sixteen.
func withUnwrittenLane(b *judge.Block, r chooser) (*judge.Verdict, error) {
	poison, lanes := typeinfo.NewColumn(b.Want.Type, b.Want.Len()), r.lanes(b)
	if judge.Poison(&b.Block, poison.Bytes); len(lanes) == 0 {
		return nil, nil
	}
	if lane := lanes[0]; b.Tolerance == nil || !b.Tolerance.Allows(lane, poison.At(lane)) {
		return judgeWith(b, lane, poison.At(lane))
	}
	output := clone(b.Want)
	for lane := lanes[0] % 16; lane < output.Len(); lane += 16 {
		output.Set(lane, poison.At(lane))
	}
	return b.Judge(output.Bytes), nil
}

func judgeWith(b *judge.Block, lane int, bits uint64) (*judge.Verdict, error) {
	output := clone(b.Want)
	output.Set(lane, bits)
	v := b.Judge(output.Bytes)
	// What a driver chose is in a lane too, and a change in it makes others wrong.
	if n := v.Wrong + v.Uncustomary; n != 1 && b.Observe == nil || n == 0 {
		return v, fmt.Errorf("%d lanes are wrong with %s in lane %d, where %s", n, output.Type.Format(bits), lane, b.Data.Operands(&b.Block, lane))
	}
	return v, nil
}
