package ulp

import (
	"conform/conversions"
	"conform/harness/inputs"
	"conform/mtrand"
	"conform/typeinfo"
)

// Related returns a function for [op.Op.Extra] that gives operands which depend
// on each other. draw sets the next n lanes of each; they are then rounded to
// their types. The values depend on the name alone, as boundary values do.
func Related(name string, types []typeinfo.Type, n int, draw func(r *mtrand.Rand, v *Operands)) func() []typeinfo.Column {
	const lanes = 256 * inputs.Period
	return func() []typeinfo.Column {
		r := mtrand.Stream(0, name)
		columns := make([]typeinfo.Column, len(types))
		for k, t := range types {
			columns[k] = typeinfo.NewColumn(t, lanes)
		}
		for first := 0; first < lanes; first += n {
			v := Operands{N: n}
			draw(r, &v)
			for k, c := range columns {
				for i, x := range v.vector(k)[:n] {
					c.Set(first+i, encode(c.Type, x, conversions.RTE))
				}
			}
		}
		return columns
	}
}

// Draw returns a value of type t, of either sign, whose exponent is uniform from low to high.
func Draw(t typeinfo.Type, r *mtrand.Rand, low, high int) float64 {
	bits, _ := inputs.DrawBinade(t, r, low, high)
	return t.Float64(bits)
}
