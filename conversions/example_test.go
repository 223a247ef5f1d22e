package conversions_test

import (
	"fmt"
	"math"

	"conform/class"
	"conform/conversions"
	"conform/typeinfo"
)

func ExampleConvert() {
	// convert_int_sat_rte
	for _, x := range []float64{2.5, 3.5, 1e30, math.NaN()} {
		n, _ := conversions.Convert[int32](x, conversions.RTE, true)
		fmt.Println(x, n)
	}
	// Output:
	// 2.5 2
	// 3.5 4
	// 1e+30 2147483647
	// NaN 0
}

// The class says whether a device is bound to the result.
func ExampleConvert_class() {
	for _, x := range []float32{127, 127.4, 128} {
		n, standing := conversions.Convert[int8](x, conversions.Default, false)
		fmt.Println(x, n, standing == class.Defined, standing.Compared())
	}
	// Output:
	// 127 127 true true
	// 127.4 127 false true
	// 128 127 false false
}

// Going through float64 would round twice, and give 0x5f000000.
func ExampleConversion_Bits() {
	bits, _ := conversions.Conversion{From: typeinfo.ULong, To: typeinfo.Float}.Bits(1<<63 + 1<<39 + 1)
	fmt.Printf("%#x\n", bits)
	// Output: 0x5f000001
}

func ExampleConversion_Column() {
	in, out := []int32{-5, 100, 300}, make([]uint8, 3)
	saturating := conversions.Conversion{From: typeinfo.Int, To: typeinfo.UChar, Saturate: true}
	saturating.Column(typeinfo.View(out), typeinfo.View(in), make([]class.Class, len(in)))
	fmt.Printf("%d\n", out)
	// Output: [0 100 255]
}

func ExampleFromFloat64() {
	for _, mode := range []conversions.Mode{conversions.RTE, conversions.RTZ} {
		fmt.Println(typeinfo.Half.Format(conversions.FromFloat64(typeinfo.Half, 65520, mode)))
	}
	// Output:
	// +Inf (0x7c00)
	// 65504 (0x7bff)
}
