package conversions

import (
	"fmt"

	"conform/backend"
	"conform/class"
	host "conform/conversions"
	"conform/harness/check"
	"conform/harness/op"
	"conform/typeinfo"
)

// place says where a half lives, which decides what a device may do to it.
type place bool

const (
	inRegisters place = false
	inMemory    place = true
)

func (p place) mayFlush(env *check.Env, t typeinfo.Type) bool {
	if t == typeinfo.Half && p == inMemory {
		return env.Device.Embedded && env.MayFlush(t)
	}
	return t.IsFloat() && env.MayFlush(t)
}

// roundsToZero reports whether a device's default rounding to t is toward zero.
func roundsToZero(env *check.Env, t typeinfo.Type) bool {
	if !t.IsFloat() {
		return false
	}
	// Without cl_khr_fp16 the configuration of half is empty, and says nothing.
	config := env.Device.FP(t)
	return config&backend.RoundToNearest == 0 && config&backend.RoundToZero != 0
}

// reference is a host conversion plus the latitude that the device's configuration gives it.
func reference(c host.Conversion, p place) op.Reference {
	if !c.From.IsFloat() && !c.To.IsFloat() {
		return op.Converted(c)
	}
	ref, canonical := op.Converted(c), c.Canonical()
	followsDevice := c.Mode == host.Default && canonical.Mode == host.RTE
	ref.Key += fmt.Sprint(" on a device ", followsDevice, p)
	ref.Eval = func(env *check.Env, in []typeinfo.Column, out typeinfo.Column, classes []class.Class) check.Tolerance {
		c := canonical
		if followsDevice && roundsToZero(env, c.To) {
			c.Mode = host.RTZ
		}
		c.Column(out, in[0], classes)
		if env.Device.Embedded {
			leaveOpen(env, in[0], classes)
			leaveOpen(env, out, classes)
		}
		flushIn, flushOut := p.mayFlush(env, c.From), p.mayFlush(env, c.To)
		if !flushIn && !flushOut && (!c.From.IsFloat() || !c.To.IsFloat()) {
			return nil
		}
		return check.Spans(func(lane int) []check.Span { return others(c, in[0].At(lane), flushIn, flushOut) })
	}
	return ref
}

// others lists what a conversion may give besides its exact result.
func others(c host.Conversion, x uint64, flushIn, flushOut bool) []check.Span {
	if c.From.IsNaN(x) && c.To.IsFloat() {
		return check.NaNs(c.To)
	}
	flushed := flushIn && c.From.IsSubnormal(x)
	if flushOut {
		// What counts is whether the value is below the normal range before rounding.
		c.Mode = host.RTZ
		truncated, _ := c.Bits(x)
		flushed = flushed || c.From.IsFloat() && x&^c.From.SignBit() != 0 && truncated&c.To.Inf() == 0
	}
	if !flushed {
		return nil
	}
	return zeros(c.To)
}

func zeros(t typeinfo.Type) []check.Span {
	if t.IsFloat() {
		return []check.Span{{}, {Low: t.SignBit(), High: t.SignBit()}}
	}
	return []check.Span{{}}
}

// leaveOpen marks the infinities and NaNs of a type for which an embedded device has none.
func leaveOpen(env *check.Env, c typeinfo.Column, classes []class.Class) {
	if !c.Type.IsFloat() || env.Device.FP(c.Type) == 0 || env.Device.FP(c.Type)&backend.InfNaN != 0 {
		return
	}
	for i := range classes {
		if v := c.At(i); c.Type.IsInf(v) || c.Type.IsNaN(v) {
			classes[i] = class.Unspecified
		}
	}
}

// flushing lets a reference of one operand give zero for a subnormal, where the device may flush.
func flushing(ref op.Reference) op.Reference {
	exact, t := ref.Eval, ref.In[0]
	ref.Eval = func(env *check.Env, in []typeinfo.Column, out typeinfo.Column, classes []class.Class) check.Tolerance {
		if exact(env, in, out, classes); !inRegisters.mayFlush(env, t) {
			return nil
		}
		return check.Spans(func(lane int) []check.Span {
			if t.IsSubnormal(in[0].At(lane)) {
				return []check.Span{{}}
			}
			return nil
		})
	}
	return ref
}

// strict makes out-of-range inputs undefined, as C99 does for casts and assignments.
func strict(ref op.Reference) op.Reference {
	lenient := ref.Eval
	ref.Key += " as a cast"
	ref.Eval = func(env *check.Env, in []typeinfo.Column, out typeinfo.Column, classes []class.Class) check.Tolerance {
		tolerance := lenient(env, in, out, classes)
		class.Replace(classes, class.Unspecified, class.Undefined)
		return tolerance
	}
	return ref
}
