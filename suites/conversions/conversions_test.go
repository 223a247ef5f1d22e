package conversions_test

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"conform/backend"
	"conform/backend/mock"
	"conform/class"
	host "conform/conversions"
	"conform/harness/catalog"
	"conform/harness/check"
	"conform/harness/inputs"
	"conform/harness/judge"
	"conform/harness/op"
	"conform/suites/conversions"
	"conform/typeinfo"
)

var cases = catalog.New([]check.Suite{conversions.Suite})

// device returns an environment whose device is an IEEE one, as changed.
func device(change func(*check.Env)) *check.Env {
	facts := mock.Device()
	env := &check.Env{Device: &facts}
	change(env)
	return env
}

var (
	ieee          = device(func(*check.Env) {})
	flushesFloat  = device(func(e *check.Env) { e.Device.FloatFP &^= backend.Denormals })
	flushesHalf   = device(func(e *check.Env) { e.Device.HalfFP &^= backend.Denormals })
	toldToFlush   = device(func(e *check.Env) { e.BuildOptions = "-cl-denorms-are-zero" })
	withoutHalf   = device(func(e *check.Env) { e.Device.HalfFP = 0 })
	embeddedTrunc = device(func(e *check.Env) {
		e.Device.Embedded, e.Device.FloatFP, e.Device.HalfFP = true, backend.RoundToZero, 0
	})
)

func dataOf(t *testing.T, env *check.Env, name string) *check.Data {
	t.Helper()
	c, err := cases.Find("conversions/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return c.Make(env).Data
}

func f32(x float32) uint64 { return uint64(math.Float32bits(x)) }

// verdict says what becomes of one result for one input.
func verdict(data *check.Data, in, got uint64) string {
	var b judge.Block
	b.Fill(data, check.Part{Fill: func(_ int, into *check.Block) {
		into.In = []typeinfo.Column{typeinfo.ColumnOf(data.In[0], []uint64{in})}
		data.Evaluate(into)
	}}, 0)
	switch v := b.Judge(typeinfo.ColumnOf(data.Out, []uint64{got}).Bytes); {
	case b.Classes[0] == class.Undefined:
		return "undefined"
	case v.Lanes == 0:
		return "open"
	case v.Wrong > 0:
		return "wrong"
	case v.Uncustomary > 0:
		return "warns"
	}
	return "right"
}

func TestWhatADeviceMayGive(t *testing.T) {
	const tiny, floatNaN, doubleNaN, negative = 1, 0x7fc00000, 0x7ff8 << 48, 1 << 31
	for _, c := range []struct {
		env     *check.Env
		name    string
		in, got uint64
		want    string
	}{
		{ieee, "convert_int_sat_rte/double", doubleNaN, 0, "right"},
		{ieee, "convert_int_sat_rte/double", doubleNaN, 1 << 31, "wrong"},
		{ieee, "convert_int/float", floatNaN, 5, "open"},
		{ieee, "convert_char/float", f32(128), 5, "open"},
		{ieee, "convert_char/float", f32(127.4), 5, "warns"},
		{ieee, "convert_uint/float", f32(-0.4), 5, "warns"},
		{ieee, "cast_char/float", f32(128), 5, "undefined"},
		{ieee, "implicit_int/float", floatNaN, 0, "undefined"},
		{ieee, "convert_char/int", 300, 127, "warns"},
		{ieee, "convert_uchar/int", 300, 255, "wrong"},

		// A NaN may lose its sign and payload, unless its bits are only moved.
		{ieee, "convert_float/double", doubleNaN, 0xff800001, "right"},
		{ieee, "convert_float/double", doubleNaN, 0x7f800000, "wrong"},
		{ieee, "convert_float/double", 0x7ff << 52, floatNaN, "wrong"},
		{ieee, "vstore_half/float", floatNaN, 0xfc01, "right"},
		{ieee, "as_float/uint", floatNaN, floatNaN + 1, "wrong"},
		{ieee, "convert_double/float", negative, 0, "wrong"},
		{ieee, "convert_float_rtn/int", 0, negative, "wrong"},

		// Subnormal inputs.
		{ieee, "convert_int_rtp/float", tiny, 0, "wrong"},
		{flushesFloat, "convert_int_rtp/float", tiny, 0, "right"},
		{flushesFloat, "convert_int_rtp/float", tiny, 1, "right"},
		{flushesFloat, "convert_int_rtp/float", tiny, 2, "wrong"},
		{flushesFloat, "convert_int_rtp/float", 0x00800000, 0, "wrong"},
		{flushesFloat, "convert_int_rtp/double", tiny, 0, "wrong"},
		{flushesFloat, "convert_int_rtp/half", tiny, 0, "wrong"},
		{flushesHalf, "convert_int_rtp/half", tiny, 0, "right"},
		{toldToFlush, "convert_int_rtp/double", tiny, 0, "right"},
		{flushesFloat, "as_uint/float", tiny, 0, "wrong"},
		{ieee, "cast_bool/float", tiny, 0, "wrong"},
		{flushesFloat, "cast_bool/float", tiny, 0, "right"},

		// Subnormal results.
		{ieee, "convert_float/double", math.Float64bits(0x1p-130), 0, "wrong"},
		{flushesFloat, "convert_float/double", math.Float64bits(0x1p-130), negative, "right"},
		{flushesFloat, "convert_float/double", math.Float64bits(0x1p-126) - 1, 0, "right"},
		{flushesFloat, "convert_float/double", math.Float64bits(0x1p-126), 0, "wrong"},
		{flushesFloat, "convert_float/double", 1 << 63, 0, "wrong"},
		{flushesFloat, "convert_half/float", f32(0x1p-20), 0, "wrong"},
		{flushesHalf, "convert_half/float", f32(0x1p-20), 0, "right"},

		// Subnormal halves survive in memory, except on the embedded profile.
		{flushesHalf, "vstore_half/float", f32(0x1p-20), 0, "wrong"},
		{withoutHalf, "vload_half/half", tiny, 0, "wrong"},
		{embeddedTrunc, "vload_half/half", tiny, 0, "right"},
		{embeddedTrunc, "vstore_half/float", f32(0x1p-20), 0, "right"},

		// Only the default rounding follows the device.
		{ieee, "convert_float/int", 1<<24 + 3, f32(1<<24 + 2), "wrong"},
		{embeddedTrunc, "convert_float/int", 1<<24 + 3, f32(1<<24 + 2), "right"},
		{embeddedTrunc, "convert_float_rte/int", 1<<24 + 3, f32(1<<24 + 2), "wrong"},
		{withoutHalf, "vstore_half/float", f32(2051), 0x6802, "right"},
		{embeddedTrunc, "convert_int_sat/float", floatNaN, 5, "open"},

		{ieee, "cast_bool/float", negative, 0, "right"},
		{ieee, "cast_bool/double", doubleNaN, 1, "right"},
		{ieee, "implicit_bool/long", 1 << 63, 1, "right"},
		{ieee, "cast_from_bool/float", f32(-3), f32(1), "right"},
		{ieee, "cast_from_bool/short/buffer-vector4", 256, 0xffff, "right"},
	} {
		if !strings.Contains(c.name, "/buffer") {
			c.name += "/buffer"
		}
		if got := verdict(dataOf(t, c.env, c.name), c.in, c.got); got != c.want {
			t.Errorf("%s: %#x for %#x is judged %q, want %q", c.name, c.got, c.in, got, c.want)
		}
	}
}

var conversionText = regexp.MustCompile(`^(?:convert_([a-z]+)|v(load|store)a?_half)\{n\}(_sat)?(_rt.)?\(|^\(\{R\}\)a$|^\{R\} v = a;v$`)

// spelled returns the conversion that an operation's OpenCL C asks for.
func spelled(o *op.Op) (host.Conversion, bool) {
	m := conversionText.FindStringSubmatch(o.Setup + o.Expr)
	if m == nil {
		return host.Conversion{}, false
	}
	c := host.Conversion{From: o.Ref.In[0], To: o.Ref.Out, Saturate: m[3] != ""}
	c.Mode = host.Modes[slices.Index([]string{"", "_rte", "_rtz", "_rtp", "_rtn"}, m[4])]
	if m[1] != "" {
		c.To = typeinfo.All[slices.IndexFunc(typeinfo.All, func(t typeinfo.Type) bool { return t.String() == m[1] })]
	}
	return c, true
}

func TestEachReferenceIsTheConversionThatItsCodeSpells(t *testing.T) {
	others := regexp.MustCompile(`^as_|bool$`)
	for i := range conversions.Ops() {
		o := &conversions.Ops()[i]
		c, ok := spelled(o)
		if !ok {
			if !others.MatchString(o.Name) {
				t.Errorf("%s: cannot tell what %q converts", o.Name, o.Expr)
			}
			continue
		}
		in := typeinfo.ColumnOf(c.From, o.Domains[0].Edges())
		got, want := typeinfo.NewColumn(o.Ref.Out, in.Len()), typeinfo.NewColumn(c.To, in.Len())
		gotClasses, classes := make([]class.Class, in.Len()), make([]class.Class, in.Len())
		tolerance := o.Ref.Eval(ieee, []typeinfo.Column{in}, got, gotClasses)
		if c.Column(want, in, classes); o.Expr == "v" || o.Expr == "({R})a" {
			class.Replace(classes, class.Unspecified, class.Undefined)
		}
		if got.Type != want.Type || !bytes.Equal(got.Bytes, want.Bytes) || !slices.Equal(gotClasses, classes) {
			t.Errorf("%s from %s is not %+v", o.Name, c.From, c)
		}
		for lane := 0; tolerance != nil && lane < in.Len(); lane++ {
			if tolerance.Allowed(lane) != nil && !c.To.IsNaN(want.At(lane)) {
				t.Fatalf("%s of %s has other right answers on an IEEE device", o.Name, c.From.Format(in.At(lane)))
			}
		}
	}
}

func TestEveryConversionIsInTheQuickTier(t *testing.T) {
	need := func(format string, parts ...any) {
		if c, err := cases.Find("conversions/" + fmt.Sprintf(format, parts...) + "/buffer"); err != nil || c.Tier != check.Quick {
			t.Errorf("tier %v: %v", c.Tier, err)
		}
	}
	for _, from := range typeinfo.All {
		for _, width := range typeinfo.Widths {
			for _, mode := range []string{"", "_rte", "_rtz", "_rtp", "_rtn"} {
				for _, to := range typeinfo.All {
					if need("convert_%s%s/%s", to, mode, from.Vector(width)); !to.IsFloat() {
						need("convert_%s_sat%s/%s", to, mode, from.Vector(width))
					}
				}
				if from > typeinfo.Half {
					if need("vstore_half%s/%s", mode, from.Vector(width)); width > 1 {
						need("vstorea_half%s/%s", mode, from.Vector(width))
					}
				}
			}
		}
	}
}

// sent returns the inputs of a case that are compared: those of its table, or else the random ones.
func sent(data *check.Data, random bool) (values []uint64, results []uint64) {
	parts := data.Parts()
	part := parts[0]
	if random {
		part = parts[len(parts)-1]
	}
	var b check.Block
	part.Fill(0, &b)
	for i, c := range b.Classes {
		if c.Compared() {
			values, results = append(values, b.In[0].At(i)), append(results, b.Want.At(i))
		}
	}
	return values, results
}

func TestBoundaryInputsFollowFromThePairOfTypes(t *testing.T) {
	f64 := math.Float64bits
	for name, needed := range map[string][]uint64{
		"convert_int_sat_rte/double": {
			0, 1 << 63, 1, 0x7ff << 52, 0xfff << 52, 0x7ff8 << 48, 0x7ff<<52 + 1, f64(0.5) - 1, f64(-2.5),
			f64(math.MaxInt32), f64(math.MaxInt32 + 0.5), f64(math.MaxInt32+0.5) - 1, f64(math.MinInt32 - 0.5), f64(math.MinInt32-0.5) + 1,
		},
		"convert_ulong_sat/float": {f32(0x1p64), f32(0x1p64) - 1, f32(0x1p63), f32(-1), f32(-0.5)},
		"convert_uchar_rtp/float": {f32(255), f32(254.5), f32(-1) - 1},
		"convert_float/ulong":     {1<<63 + 1<<39 + 1, 1<<63 + 1<<39, 1<<24 + 1, 1<<24 + 3, math.MaxUint64},
		"convert_double/long":     {1<<53 + 1, 1<<64 - 1<<53 - 1, math.MaxInt64, 1 << 63},
		"convert_half/int":        {65504, 65519, 65520, 2049, 2051},
		"convert_char_sat/long":   {127, 128, 1<<64 - 128, 1<<64 - 129, 1 << 32},
		"vstore_half/double":      {f64(65520), f64(65520) - 1, f64(0x1p-25), f64(0x1p-25) + 1, f64(1+0x1p-11) + 1, f64(0x1p-14 - 0x1p-25)},
		"convert_float/double":    {f64(0x1p128 - 0x1p103), f64(0x1p128-0x1p103) - 1, f64(0x1p-150), f64(0x1p-150) + 1},
	} {
		values, _ := sent(dataOf(t, ieee, name+"/buffer"), false)
		for _, v := range needed {
			if !slices.Contains(values, v) {
				t.Errorf("%s does not try %#x", name, v)
			}
		}
	}
}

// Uniform bits would nearly all give zero, a limit or an infinity.
func TestRandomFloatingInputsMostlyHaveTellingResults(t *testing.T) {
	for _, from := range typeinfo.Floats[1:] {
		for _, to := range typeinfo.All {
			name := fmt.Sprintf("convert_%s_sat_rte/%s/buffer", to, from)
			if to.IsFloat() {
				name = fmt.Sprintf("convert_%s_rte/%s/buffer", to, from)
			}
			_, results := sent(dataOf(t, ieee, name), true)
			telling := slices.DeleteFunc(results, func(v uint64) bool { return v&^to.SignBit() == 0 || v == to.Max() || to.IsInf(v) || to.IsNaN(v) })
			if len(telling) < inputs.BlockLanes*4/10 {
				t.Errorf("%s: %d of %d results are neither zero nor a limit", name, len(telling), inputs.BlockLanes)
			}
		}
	}
}
