package integerops

import (
	"conform/class"
	"conform/harness/op"
	"conform/typeinfo"
)

// sort groups the binary operators by how their types are derived.
type sort uint8

const (
	arithmetic sort = iota // includes the bitwise operators
	shift
	predicate // comparisons and logical operators
)

// operator is a binary operator on one type, before any promotion. A
// predicate's ref gives the signed type of the same size, with -1 for true,
// and its scalarRef an int, with 1.
type operator struct {
	name, symbol   string
	sort           sort
	ref, scalarRef op.Reference
}

// operatorsOf states each operator on T, whose signed and unsigned twins are S and U.
func operatorsOf[T, S, U integer]() []operator {
	computes := func(name, symbol string, f func(a, b T) (T, class.Class)) operator {
		ref := op.Binary(name, f)
		return operator{name, symbol, arithmetic, ref, ref}
	}
	shifts := func(name, symbol string, f func(a T, b U) (T, class.Class)) operator {
		ref := op.Binary(name, f)
		return operator{name, symbol, shift, ref, ref}
	}
	tests := func(name, symbol string, f func(a, b T) bool) operator {
		return operator{name, symbol, predicate, truth[T, S](name, f, -1), truth[T, int32](name+" as a scalar", f, 1)}
	}
	return []operator{
		computes("add", "+", func(a, b T) (T, class.Class) { return overflowing(sum(a, b)) }),
		computes("subtract", "-", func(a, b T) (T, class.Class) { return overflowing(difference(a, b)) }),
		computes("multiply", "*", func(a, b T) (T, class.Class) {
			high, low := product(a, b)
			return overflowing(low, high != signOf(low))
		}),
		computes("divide", "/", func(a, b T) (T, class.Class) {
			if indivisible(a, b) {
				return 0, class.Unspecified
			}
			return a / b, class.Defined
		}),
		computes("remainder", "%", func(a, b T) (T, class.Class) {
			if indivisible(a, b) {
				return 0, class.Undefined
			}
			return a % b, class.Defined
		}),
		computes("and", "&", func(a, b T) (T, class.Class) { return a & b, class.Defined }),
		computes("or", "|", func(a, b T) (T, class.Class) { return a | b, class.Defined }),
		computes("xor", "^", func(a, b T) (T, class.Class) { return a ^ b, class.Defined }),
		shifts("shift_left", "<<", func(a T, b U) (T, class.Class) { return a << (uint(b) % width[T]()), class.Defined }),
		shifts("shift_right", ">>", func(a T, b U) (T, class.Class) { return a >> (uint(b) % width[T]()), class.Defined }),
		tests("less", "<", func(a, b T) bool { return a < b }),
		tests("less_equal", "<=", func(a, b T) bool { return a <= b }),
		tests("greater", ">", func(a, b T) bool { return a > b }),
		tests("greater_equal", ">=", func(a, b T) bool { return a >= b }),
		tests("equal", "==", func(a, b T) bool { return a == b }),
		tests("not_equal", "!=", func(a, b T) bool { return a != b }),
		tests("logical_and", "&&", func(a, b T) bool { return a != 0 && b != 0 }),
		tests("logical_or", "||", func(a, b T) bool { return a|b != 0 }),
	}
}

// overflowing classifies a wrapped result: only unsigned types may wrap.
func overflowing[T integer](r T, wrapped bool) (T, class.Class) {
	return r, classIf(^T(0) < 0 && wrapped, class.Undefined)
}

func indivisible[T integer](a, b T) bool {
	return b == 0 || signed[T]() && a == lowest[T]() && b == ^T(0)
}

// truth returns the reference that gives yes where f holds, and else 0.
func truth[T, R integer](key string, f func(a, b T) bool, yes int) op.Reference {
	t := typeOf[T]()
	return op.Columns(key, typeOf[R](), []typeinfo.Type{t, t}, func(in []typeinfo.Column, out typeinfo.Column, _ []class.Class) {
		a, b, r := typeinfo.Lanes[T](in[0]), typeinfo.Lanes[T](in[1]), typeinfo.Lanes[R](out)
		for i := range r {
			r[i] = choose(f(a[i], b[i]), R(yes), 0)
		}
	})
}

var scalar = []int{1}

// binaryOperators declares every binary operator and compound assignment: on
// vectors, on a vector and a scalar, and on every pair of scalar types.
func binaryOperators() (ops []op.Op) {
	byType := [][]operator{
		operatorsOf[int8, int8, uint8](), operatorsOf[uint8, int8, uint8](),
		operatorsOf[int16, int16, uint16](), operatorsOf[uint16, int16, uint16](),
		operatorsOf[int32, int32, uint32](), operatorsOf[uint32, int32, uint32](),
		operatorsOf[int64, int64, uint64](), operatorsOf[uint64, int64, uint64](),
	}
	for _, t := range typeinfo.Integers {
		for i, o := range byType[t] {
			plain := op.Op{Name: o.name, Expr: "a " + o.symbol + " b"}
			add := func(form op.Op, alsoAssigned bool) {
				ops = append(ops, form)
				if alsoAssigned && o.sort != predicate {
					form.Name, form.Ref = o.name+"_assign", form.Ref.To(t)
					form.Setup, form.Expr = "{A} v = a; v "+o.symbol+"= b;", "v"
					ops = append(ops, form)
				}
			}

			// Scalars are promoted, and the result keeps the promoted type, so that it shows.
			for _, u := range typeinfo.Integers {
				form, common := plain, typeinfo.Common(t, u)
				if o.sort == shift {
					common = t.Promoted()
				}
				form.Ref, form.Widths = byType[common][i].scalarRef.Taking(t, u), scalar
				if u != t {
					form.Variant = u.String()
				}
				add(form, u == t)
				if u == t && o.name == "divide" {
					ops = append(ops, byZero(form))
				}
			}

			plain.Ref, plain.Widths = o.ref.Taking(t, t), typeinfo.VectorWidths
			add(plain, true)
			if o.name == "divide" {
				ops = append(ops, byZero(plain))
			}
			plain.Scalars = "b"
			add(plain, true)
			if o.name == "subtract" {
				ops = append(ops, withLowerRanks(plain)...)
			}
			if plain.Scalars = "a"; o.sort != shift {
				add(plain, false)
			}
		}
	}
	return ops
}

// byZero also sends the divisions that have no particular result. They must not trap.
func byZero(divide op.Op) op.Op {
	divide.Variant, divide.SendUnspecified, divide.FullLanes = "by-zero", true, 1
	return divide
}

// withLowerRanks gives the scalar operand each type that must be converted to the vector's.
func withLowerRanks(form op.Op) (ops []op.Op) {
	t, ref := form.Ref.In[0], form.Ref
	for u := range t {
		form.Ref, form.Widths = ref.Taking(t, u), []int{typeinfo.VectorWidths[int(t+u)%len(typeinfo.VectorWidths)]}
		ops = append(ops, form)
	}
	return ops
}
