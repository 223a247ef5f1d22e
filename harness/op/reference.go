package op

import (
	"fmt"
	"slices"
	"strings"

	"conform/class"
	"conform/conversions"
	"conform/harness/check"
	"conform/typeinfo"
)

// Reference computes an operation's right answers, a column at a time.
type Reference struct {
	// Key names the function, operand types aside. References with the same
	// key and types must agree: they are computed once for all of them.
	Key string
	In  []typeinfo.Type
	Out typeinfo.Type
	// Eval fills out, and sets each class that is not Defined; classes starts
	// out zeroed. It returns nil unless some lanes have other right answers;
	// the Tolerance may keep using the arguments. Eval never panics, whatever
	// the input, and may be called from several goroutines at once.
	Eval func(env *check.Env, in []typeinfo.Column, out typeinfo.Column, classes []class.Class) check.Tolerance
}

// ID identifies the function that r computes.
func (r Reference) ID() string { return fmt.Sprint(r.Key, r.In, r.Out) }

// At evaluates r on one value for each operand.
func (r Reference) At(env *check.Env, operands ...uint64) (uint64, class.Class) {
	in := make([]typeinfo.Column, len(r.In))
	for k, t := range r.In {
		in[k] = typeinfo.ColumnOf(t, operands[k:k+1])
	}
	out, classes := typeinfo.NewColumn(r.Out, 1), make([]class.Class, 1)
	r.Eval(env, in, out, classes)
	return out.At(0), classes[0]
}

// Columns returns the reference with one right answer a lane that eval computes.
func Columns(key string, out typeinfo.Type, in []typeinfo.Type, eval func(in []typeinfo.Column, out typeinfo.Column, classes []class.Class)) Reference {
	return Reference{key, in, out, func(_ *check.Env, in []typeinfo.Column, out typeinfo.Column, classes []class.Class) check.Tolerance {
		eval(in, out, classes)
		return nil
	}}
}

func typeOf[T typeinfo.Scalar]() typeinfo.Type { return typeinfo.Of[T]().Type }

// Unary returns the reference that applies f to each lane.
func Unary[A, R typeinfo.Scalar](key string, f func(A) (R, class.Class)) Reference {
	return Columns(key, typeOf[R](), []typeinfo.Type{typeOf[A]()}, func(in []typeinfo.Column, out typeinfo.Column, classes []class.Class) {
		a, r := typeinfo.Lanes[A](in[0]), typeinfo.Lanes[R](out)
		for i := range r {
			r[i], classes[i] = f(a[i])
		}
	})
}

// Binary returns the reference that applies f to each pair of lanes.
func Binary[A, B, R typeinfo.Scalar](key string, f func(A, B) (R, class.Class)) Reference {
	return Columns(key, typeOf[R](), []typeinfo.Type{typeOf[A](), typeOf[B]()}, func(in []typeinfo.Column, out typeinfo.Column, classes []class.Class) {
		a, b, r := typeinfo.Lanes[A](in[0]), typeinfo.Lanes[B](in[1]), typeinfo.Lanes[R](out)
		for i := range r {
			r[i], classes[i] = f(a[i], b[i])
		}
	})
}

// Ternary returns the reference that applies f to each three lanes.
func Ternary[A, B, C, R typeinfo.Scalar](key string, f func(A, B, C) (R, class.Class)) Reference {
	return Columns(key, typeOf[R](), []typeinfo.Type{typeOf[A](), typeOf[B](), typeOf[C]()}, func(in []typeinfo.Column, out typeinfo.Column, classes []class.Class) {
		a, b, c, r := typeinfo.Lanes[A](in[0]), typeinfo.Lanes[B](in[1]), typeinfo.Lanes[C](in[2]), typeinfo.Lanes[R](out)
		for i := range r {
			r[i], classes[i] = f(a[i], b[i], c[i])
		}
	})
}

// Converted returns the reference for a conversion. It has one right answer a
// lane, so it knows nothing of NaN payloads or flushing.
func Converted(c conversions.Conversion) Reference {
	c = c.Canonical()
	return Columns(fmt.Sprint("convert", c.Mode.Suffix(), c.Saturate), c.To, []typeinfo.Type{c.From},
		func(in []typeinfo.Column, out typeinfo.Column, classes []class.Class) { c.Column(out, in[0], classes) })
}

// Argument returns the reference that gives operand k of the given operands.
func Argument(in []typeinfo.Type, k int) Reference {
	return Columns(check.OperandName(k), in[k], in, func(in []typeinfo.Column, out typeinfo.Column, _ []class.Class) {
		copy(out.Bytes, in[k].Bytes)
	})
}

// Apply returns the reference that feeds the results of args, which all take
// the same operands, to r. A lane has the greatest class of any step, and
// only the last step's tolerance counts.
func (r Reference) Apply(args ...Reference) Reference {
	keys := make([]string, len(args))
	for k, arg := range args {
		keys[k] = arg.Key + ":" + arg.Out.String()
	}
	key := r.Key + "(" + strings.Join(keys, ";") + ")"
	return Reference{key, args[0].In, r.Out, func(env *check.Env, in []typeinfo.Column, out typeinfo.Column, classes []class.Class) check.Tolerance {
		s := newSteps(len(args))
		for k, arg := range args {
			values, standing := s.compute(k, arg.Out, len(classes))
			arg.Eval(env, in, values, standing)
		}
		return s.feed(r, env, out, classes)
	}}
}

// To returns r followed by a plain conversion of its result to t.
func (r Reference) To(t typeinfo.Type) Reference {
	if r.Out == t {
		return r
	}
	return Converted(conversions.Conversion{From: r.Out, To: t}).Apply(r)
}

// Taking returns r preceded by plain conversions from the given operand types.
func (r Reference) Taking(in ...typeinfo.Type) Reference {
	if slices.Equal(in, r.In) {
		return r
	}
	return Reference{"(" + r.ID() + ")", in, r.Out, func(env *check.Env, given []typeinfo.Column, out typeinfo.Column, classes []class.Class) check.Tolerance {
		s := newSteps(len(given))
		for k, t := range r.In {
			if s.operands[k] = given[k]; in[k] != t {
				values, standing := s.compute(k, t, len(classes))
				conversions.Conversion{From: in[k], To: t}.Column(values, given[k], standing)
			}
		}
		return s.feed(r, env, out, classes)
	}}
}
