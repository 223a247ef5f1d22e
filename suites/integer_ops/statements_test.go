package integerops_test

import (
	"math/big"
	"regexp"
	"strings"

	"conform/class"
	"conform/harness/op"
)

// This file states each operation a second time, on unbounded integers. A
// statement is found by the OpenCL C under test, and derives the type of the
// result as the language does, so it shares nothing with the declaration.

// form is what an operation's types follow from.
type form struct {
	// vector says which operands are vectors.
	vector [4]bool
}

func (f form) anyVector() bool { return f.vector[0] || f.vector[1] }

// common converts two operands to the type that an operator works in.
func (f form) common(a, b value) (value, value) {
	k, other := a.promoted(), b.promoted()
	switch {
	case f.vector[0]:
		k = a.kind
	case f.vector[1]:
		k = b.kind
	case other.bits > k.bits || other.bits == k.bits && !other.signed:
		k = other
	}
	return k.stored(a), k.stored(b)
}

func (f form) promote(a value) value {
	if f.vector[0] {
		return a
	}
	return a.promoted().of(a.Int)
}

func (f form) truth(k kind, holds bool) value {
	if f.anyVector() {
		return k.as(true).of(n(-number(holds)))
	}
	return kindInt.of(n(number(holds)))
}

func number(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

func (f form) binary(symbol string, a, b value) value {
	if symbol == "<<" || symbol == ">>" {
		a = f.promote(a)
		by := uint(new(big.Int).Mod(b.Int, n(int64(a.bits))).Int64())
		if symbol == "<<" {
			return a.of(up(a.Int, by))
		}
		return a.of(floor(a.Int, by))
	}
	a, b = f.common(a, b)
	return f.balanced(symbol, a, b).unless(false, max(a.class, b.class))
}

// balanced applies an operator to operands of one type.
func (f form) balanced(symbol string, a, b value) value {
	k, z, order := a.kind, new(big.Int), a.Cmp(b.Int)
	switch symbol {
	case "+":
		return k.computed(z.Add(a.Int, b.Int))
	case "-":
		return k.computed(z.Sub(a.Int, b.Int))
	case "*":
		return k.computed(z.Mul(a.Int, b.Int))
	case "/":
		ok := b.Sign() != 0 && k.holds(z.Quo(a.Int, b.Int))
		return k.of(z).unless(ok, class.Unspecified)
	case "%":
		ok := b.Sign() != 0 && k.holds(z.Quo(a.Int, b.Int))
		return k.of(sub(a.Int, mul(z, b.Int))).unless(ok, class.Undefined)
	case "&":
		return k.of(z.And(a.Int, b.Int))
	case "|":
		return k.of(z.Or(a.Int, b.Int))
	case "^":
		return k.of(z.Xor(a.Int, b.Int))
	case "&&":
		return f.truth(k, a.Sign() != 0 && b.Sign() != 0)
	case "||":
		return f.truth(k, a.Sign() != 0 || b.Sign() != 0)
	case "!=":
		return f.truth(k, order != 0)
	}
	// The symbol of each other comparison lists the orders for which it holds.
	return f.truth(k, strings.IndexByte(symbol, "<=>"[order+1]) >= 0)
}

// step is what ++ or -- leaves in a variable.
func (f form) step(symbol string, a value) value {
	return a.stored(f.binary(symbol[:1], a, a.of(n(1))))
}

type statement func(f form, v []value) value

var (
	binaryText   = regexp.MustCompile(`^a (\S+) b$`)
	compoundText = regexp.MustCompile(`^\{A\} v = a; v (\S+)= b; v$`)
	stepText     = regexp.MustCompile(`^\{A\} v = a; (?:(\+\+|--)v|v(\+\+|--))(; v)?$`)
	callText     = regexp.MustCompile(`^(\w+)\(a(, b(, c(, d)?)?)?\)$`)
	packedText   = regexp.MustCompile(`^dot(_acc_sat)?_4x8packed_([su])([su])_(u?)int$`)
)

// statementOf returns the statement of an operation, or nil.
func statementOf(o *op.Op) statement {
	text := strings.TrimSpace(o.Setup + " " + o.Expr)
	if m := binaryText.FindStringSubmatch(text); m != nil {
		return func(f form, v []value) value { return f.binary(m[1], v[0], v[1]) }
	}
	if m := compoundText.FindStringSubmatch(text); m != nil {
		return func(f form, v []value) value { return v[0].stored(f.binary(m[1], v[0], v[1])) }
	}
	if m := stepText.FindStringSubmatch(text); m != nil {
		return func(f form, v []value) value {
			after := f.step(m[1]+m[2], v[0])
			if m[2] != "" && m[3] == "" {
				return v[0].unless(after.class != class.Undefined, class.Undefined)
			}
			return after
		}
	}
	m := callText.FindStringSubmatch(text)
	if m == nil {
		return others[text]
	}
	if p := packedText.FindStringSubmatch(m[1]); p != nil {
		return func(_ form, v []value) value {
			var x, y []value
			for i := range uint(4) {
				x, y = append(x, kind{8, p[2] == "s"}.of(floor(v[0].Int, 8*i))), append(y, kind{8, p[3] == "s"}.of(floor(v[1].Int, 8*i)))
			}
			return dot(x, y, v[2:])
		}
	}
	if f, ok := functions[m[1]]; ok {
		return func(_ form, v []value) value { return f(v[0].kind, v) }
	}
	return nil
}

var others = map[string]statement{
	"+a": func(f form, v []value) value { return f.promote(v[0]) },
	"-a": func(f form, v []value) value { return f.promote(v[0]).computed(sub(n(0), v[0].Int)) },
	"~a": func(f form, v []value) value { return f.promote(v[0]).of(sub(n(-1), v[0].Int)) },
	"!a": func(f form, v []value) value { return f.truth(v[0].kind, v[0].Sign() == 0) },

	"int v = 0; (void)(a && ++v); v": func(_ form, v []value) value { return kindInt.of(n(number(v[0].Sign() != 0))) },
	"int v = 0; (void)(a || ++v); v": func(_ form, v []value) value { return kindInt.of(n(number(v[0].Sign() == 0))) },

	"a ? b : c": func(f form, v []value) value {
		b, c := form{[4]bool{f.vector[1], f.vector[2]}}.common(v[1], v[2])
		first := v[0].Sign() != 0
		if f.vector[0] {
			b, c, first = v[1], v[2], v[0].Bit(int(v[0].bits)-1) == 1
		}
		if first {
			return b
		}
		return c
	},
}

// count counts the bits of a that are as wanted, from one end up to the first that is not, or else all of them.
func count(a value, wanted uint, fromTop, stop bool) value {
	var total int64
	for i := range int(a.bits) {
		if fromTop {
			i = int(a.bits) - 1 - i
		}
		if a.Bit(i) == wanted {
			total++
		} else if stop {
			break
		}
	}
	return a.of(n(total))
}

// gather builds a value of type k, one bit at a time.
func (k kind) gather(bit func(i int) uint) value {
	z := new(big.Int)
	for i := range int(k.bits) {
		z.SetBit(z, i, bit(i))
	}
	return k.of(z)
}

// field states a function of a bit field, which must lie within its type.
func field(k kind, offset, count value, bit func(i, offset, count int) uint) value {
	if add(offset.Int, count.Int).Cmp(n(int64(k.bits))) > 0 {
		return k.of(n(0)).unless(false, class.Undefined)
	}
	return k.gather(func(i int) uint { return bit(i, int(offset.Int64()), int(count.Int64())) })
}

func mad24(k kind, a, b, c *big.Int) value {
	narrow, product := kind{24, k.signed}, mul(a, b)
	sum := add(product, c)
	return k.of(sum).unless(k.holds(product) && (!k.signed || k.holds(sum)), class.Customary).
		unless(narrow.holds(a) && narrow.holds(b), class.Unspecified)
}

func dot(x, y, accumulator []value) value {
	k, total := kind{32, x[0].signed || y[0].signed}, n(0)
	for i := range x {
		total = add(total, mul(x[i].Int, y[i].Int))
	}
	for _, c := range accumulator {
		total = add(total, c.Int)
	}
	return k.of(k.saturate(total))
}

var functions = map[string]func(k kind, v []value) value{
	"abs":      func(k kind, v []value) value { return k.as(false).of(new(big.Int).Abs(v[0].Int)) },
	"abs_diff": func(k kind, v []value) value { return k.as(false).of(new(big.Int).Abs(sub(v[0].Int, v[1].Int))) },
	"add_sat":  func(k kind, v []value) value { return k.of(k.saturate(add(v[0].Int, v[1].Int))) },
	"sub_sat":  func(k kind, v []value) value { return k.of(k.saturate(sub(v[0].Int, v[1].Int))) },
	"mad_sat":  func(k kind, v []value) value { return k.of(k.saturate(add(mul(v[0].Int, v[1].Int), v[2].Int))) },
	"hadd":     func(k kind, v []value) value { return k.of(floor(add(v[0].Int, v[1].Int), 1)) },
	"rhadd":    func(k kind, v []value) value { return k.of(floor(add(add(v[0].Int, v[1].Int), n(1)), 1)) },
	"mul_hi":   func(k kind, v []value) value { return k.of(floor(mul(v[0].Int, v[1].Int), k.bits)) },
	"mad_hi": func(k kind, v []value) value {
		return k.stored(value{Int: add(floor(mul(v[0].Int, v[1].Int), k.bits), v[2].Int)})
	},
	"mul24": func(k kind, v []value) value { return mad24(k, v[0].Int, v[1].Int, n(0)) },
	"mad24": func(k kind, v []value) value { return mad24(k, v[0].Int, v[1].Int, v[2].Int) },
	"min":   func(_ kind, v []value) value { return v[number(v[0].Cmp(v[1].Int) > 0)] },
	"max":   func(_ kind, v []value) value { return v[number(v[0].Cmp(v[1].Int) < 0)] },
	"clamp": func(k kind, v []value) value {
		return k.of(clamp(v[0].Int, v[1].Int, v[2].Int)).unless(v[1].Cmp(v[2].Int) <= 0, class.Undefined)
	},
	"clz":      func(_ kind, v []value) value { return count(v[0], 0, true, true) },
	"ctz":      func(_ kind, v []value) value { return count(v[0], 0, false, true) },
	"popcount": func(_ kind, v []value) value { return count(v[0], 1, false, false) },
	"rotate": func(k kind, v []value) value {
		moved := up(v[0].unsigned(), uint(v[1].unsigned().Uint64()%uint64(k.bits)))
		return k.of(add(moved, floor(moved, k.bits)))
	},
	"upsample": func(k kind, v []value) value {
		return kind{2 * k.bits, k.signed}.of(add(up(v[0].Int, k.bits), v[1].Int))
	},
	"bit_reverse": func(k kind, v []value) value {
		return k.gather(func(i int) uint { return v[0].Bit(int(k.bits) - 1 - i) })
	},
	"bitfield_insert": func(k kind, v []value) value {
		return field(k, v[2], v[3], func(i, offset, count int) uint {
			if offset <= i && i < offset+count {
				return v[1].Bit(i - offset)
			}
			return v[0].Bit(i)
		})
	},
	"bitfield_extract_unsigned": func(k kind, v []value) value {
		return field(k.as(false), v[1], v[2], func(i, offset, count int) uint { return v[0].Bit(offset+i) * uint(number(i < count)) })
	},
	"bitfield_extract_signed": func(k kind, v []value) value {
		return field(k.as(true), v[1], v[2], func(i, offset, count int) uint {
			if count == 0 {
				return 0
			}
			return v[0].Bit(offset + min(i, count-1))
		})
	},
}
