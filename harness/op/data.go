package op

import (
	"cmp"
	"fmt"
	"slices"

	"conform/class"
	"conform/harness/check"
	"conform/harness/inputs"
	"conform/typeinfo"
)

// How far the tiers go, in bits of all operands together and in lanes.
const (
	quickWholeBits      = 16
	exhaustiveWholeBits = 32
	fullLanes           = 1 << 21
	exhaustiveLanes     = 1 << 30
)

// operands returns where each operand's values come from.
func (o *Op) operands() []inputs.Operand {
	operands := make([]inputs.Operand, len(o.Ref.In))
	for k, t := range o.Ref.In {
		operands[k] = inputs.Operand{Domain: inputs.Of(t), Scalar: o.isScalar(k)}
		if k < len(o.Domains) && o.Domains[k] != nil {
			operands[k].Domain = o.Domains[k]
		}
	}
	return operands
}

// dataKey is shared by operations with the same inputs and right answers.
func (o *Op) dataKey() string {
	key := o.Ref.ID() + inputs.Key(o.operands())
	if o.Extra != nil || o.Screen != nil || o.Mend != nil || o.Safe != nil || o.AcrossLanes {
		// Functions cannot be compared, so such an operation shares with no other.
		key += fmt.Sprint(" ", o.Name, o.Variant, o.Widths)
	}
	if o.SendUnspecified || o.FullLanes != 0 {
		key += fmt.Sprint(" ", o.SendUnspecified, o.FullLanes)
	}
	return key
}

// sweeps says whether a tier enumerates the operands, and how many random blocks it adds.
func (o *Op) sweeps(tier check.Tier) (whole bool, random int) {
	bits, lanes := inputs.Bits(o.operands()), 1
	whole = !o.AcrossLanes && len(o.Scalars) < len(o.Ref.In) && (bits <= quickWholeBits || tier == check.Exhaustive && bits <= exhaustiveWholeBits)
	switch {
	case tier == check.Exhaustive && !whole:
		lanes = exhaustiveLanes
	case tier > check.Quick:
		lanes = cmp.Or(o.FullLanes, fullLanes)
	}
	return whole, (lanes + inputs.BlockLanes - 1) / inputs.BlockLanes
}

// lanes estimates the size of the data at a tier.
func (o *Op) lanes(tier check.Tier) uint64 {
	whole, random := o.sweeps(tier)
	lanes := uint64(random+len(o.Ref.In)) * inputs.BlockLanes
	if whole {
		lanes += 1 << inputs.Bits(o.operands())
	}
	return lanes
}

// data returns the inputs and expectations at a tier.
func (o *Op) data(env *check.Env, tier check.Tier, width int) *check.Data {
	if o.stride(width) != width {
		return o.paddedData(env)
	}
	return o.dataOf(env, o.dataKey()+" "+tier.String(), func() []check.Part {
		operands := o.operands()
		parts := []check.Part{o.tablePart(env, o.Scalars, func() []typeinfo.Column { return inputs.Cross(operands) })}
		if o.Screen != nil {
			parts = slices.Insert(parts, 0, o.tablePart(env, o.Scalars, o.Screen))
			parts[0].Screen = true
		}
		if o.Extra != nil {
			parts = append(parts, o.tablePart(env, o.Scalars, o.Extra))
		}
		whole, random := o.sweeps(tier)
		if whole {
			parts = append(parts, o.sweepPart(env, inputs.Enumerate(operands)))
		}
		return append(parts, o.sweepPart(env, inputs.Random(operands, env.Seed, random)))
	})
}

func (o *Op) dataOf(env *check.Env, key string, parts func() []check.Part) *check.Data {
	d := &check.Data{Key: key, In: o.Ref.In, Out: o.Ref.Out, Parts: parts, Evaluate: func(b *check.Block) { o.evaluate(env, b) }}
	if o.AcrossLanes {
		d.Across = o.Widths[0]
	}
	return d
}

// paddedData spreads the data of the run's tier, short of the full tier's
// long sweeps, over four slots a vector. The fourth is not compared.
func (o *Op) paddedData(env *check.Env) *check.Data {
	return o.dataOf(env, o.dataKey()+" padded", func() []check.Part {
		parts := o.data(env, check.Quick, 1).Parts()
		for p, part := range parts {
			parts[p] = check.Part{Blocks: part.Blocks, Fill: func(block int, b *check.Block) {
				var dense check.Block
				if part.Fill(block, &dense); dense.Void {
					*b = dense
					return
				}
				*b = check.Block{}
				for _, in := range dense.In {
					spread := typeinfo.NewColumn(in.Type, in.Len()/3*4)
					for i := range spread.Len() {
						spread.Set(i, in.At(i/4*3+i%4%3))
					}
					b.In = append(b.In, spread)
				}
				o.evaluate(env, b)
				for i := 3; i < len(b.Classes); i += 4 {
					b.Classes[i] = class.Unspecified
				}
			}}
		}
		return parts
	})
}

// tablePart is one block of given inputs. Repairs leave the fixed operands alone where they can.
func (o *Op) tablePart(env *check.Env, fixed string, columns func() []typeinfo.Column) check.Part {
	return check.Part{Blocks: 1, InPlace: true, Fill: func(_ int, b *check.Block) {
		table := columns()
		b.In = slices.Grow(b.In[:0], len(table))[:len(table)]
		for k, c := range table {
			b.In[k].Reset(c.Type, c.Len())
			copy(b.In[k].Bytes, c.Bytes)
		}
		o.evaluate(env, b)
		from := class.Unspecified
		if o.SendUnspecified {
			from = class.Undefined
		}
		o.repair(env, b, fixed, from)
	}}
}

func (o *Op) sweepPart(env *check.Env, sweep *inputs.Sweep) check.Part {
	return check.Part{Blocks: sweep.Blocks, Sweep: sweep, InPlace: true, Fill: func(block int, b *check.Block) {
		if !b.Generated {
			b.In = slices.Grow(b.In[:0], len(o.Ref.In))[:len(o.Ref.In)]
			sweep.Fill(block, b.In)
		}
		o.evaluate(env, b)
		if b.Void = class.CountCompared(b.Classes) == 0; !b.Void {
			o.repair(env, b, o.Scalars, class.Unspecified)
		}
	}}
}

// evaluate fills in all of b from its inputs.
func (o *Op) evaluate(env *check.Env, b *check.Block) {
	n := b.In[0].Len()
	*b = check.Block{In: b.In, Want: b.Want, Classes: slices.Grow(b.Classes[:0], n)[:n]}
	b.Want.Reset(o.Ref.Out, n)
	clear(b.Classes)
	b.Tolerance = o.Ref.Eval(env, b.In, b.Want, b.Classes)
}
