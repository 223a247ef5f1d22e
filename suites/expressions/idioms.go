package expressions

import "conform/typeinfo"

// idiom is one way of writing something that optimisers recognise.
type idiom struct {
	name   string
	types  []typeinfo.Type
	widths []int
	// formula is as the type of that name describes. One that crosses lanes,
	// as branches and loops do, must be defined for all operands of a vector.
	formula string
}

var (
	every    = typeinfo.Integers
	signed   = []typeinfo.Type{typeinfo.Char, typeinfo.Short, typeinfo.Int, typeinfo.Long}
	unsigned = []typeinfo.Type{typeinfo.UChar, typeinfo.UShort, typeinfo.UInt, typeinfo.ULong}
	// widening types have one of twice their size, and narrowing ones of half.
	widening, narrowing = every[:6], every[2:]
	words               = every[4:6]

	all, scalar, vector = typeinfo.Widths, []int{1}, typeinfo.VectorWidths
)

var idioms = []idiom{
	// Rotates and funnel shifts.
	{"rotate_left", unsigned, all, "a<<(b&(N-1)) | a>>(-b&(N-1))"},
	{"rotate_right", unsigned, all, "a>>b | a<<(N-b)"},
	{"rotate_by_constant", unsigned, all, "a<<5 | a>>(N-5)"},
	{"rotate_by_lane", unsigned, vector, "a<<lanes(1, N-1, H, 0, 3) | a>>lanes(N-1, 1, H, 0, N-3)"},
	{"rotate_twice", every, all, "rotate(rotate(a, b), 3)"},
	{"rotate_look_alike", signed, all, "a<<3 | a>>(N-3)"},
	{"rotate_sigma", unsigned, all, "(a>>2 | a<<(N-2)) ^ (a>>7 | a<<(N-7)) ^ a>>3"},
	{"funnel_left", unsigned, all, "a<<1 | b>>(N-1)"},
	{"funnel_right", unsigned, all, "a>>3 ^ b<<(N-3)"},
	{"funnel_variable", unsigned, all, "cond(c&(N-1) == 0, a, a<<(c&(N-1)) | b>>(N-c&(N-1)))"},
	{"funnel_two_steps", unsigned, all, "a<<(c&(N-1)) | b>>1>>(^c&(N-1))"},
	{"funnel_widened", unsigned[:3], all, "narrow((wide(a)<<N | wide(b)) >> (c & (N-1)))"},
	{"funnel_across_lanes", unsigned, vector, "a<<3 | turn(a)>>(N-3)"},

	// Masking, widening and multiplying.
	{"multiply_high", widening, all, "narrow(wide(a) * wide(b) >> N)"},
	{"multiply_wide_add", widening, all, "wide(a)*wide(b) + wide(c)"},
	{"multiply_24_high", words, all, "narrow(wide(a&0xffffff) * wide(b&0xffffff) >> 32)"},
	{"multiply_24_square", words, all, "wide(a&0xffffff) * wide(a&0xffffff) >> 32"},
	{"multiply_24_signed", words[:1], all, "wide(a<<8>>8) * wide(b<<8>>8) >> 16"},
	{"multiply_24_low", words[1:], all, "(a&0xffffff)*(b&0xffffff) + c"},
	{"multiply_halves", unsigned, all, "(a&(1<<H-1))*(b&(1<<H-1)) + (a>>H)*(b>>H)"},
	{"multiply_mixed_signs", widening, all, "signed(wide(signed(a))) * signed(wide(unsigned(b)))"},
	{"multiply_rounded", widening, all, "narrow((wide(a)*wide(b) + 1<<(N-2)) >> (N-1))"},
	{"multiply_overflows", unsigned, scalar, "when(a != 0, a*b/a != b, 0)"},
	{"multiply_by_shifts", unsigned, all, "a<<3 - a + b<<2 + b"},
	{"average_widened", widening, all, "narrow((wide(a) + wide(b) + 1) >> 1)"},
	{"average_bitwise", every, all, "a&b + (a^b)>>1"},

	// Carries.
	{"carry_out", unsigned, all, "(a+b < a) & 1"},
	{"carry_chain", unsigned, all, "c + d + (a+b < b)&1"},
	{"carry_in_and_out", unsigned, all, "let(s, a+b, (s < a)&1 | (s+c&1 < s)&1)"},
	{"carry_widened", unsigned[:3], all, "narrow((wide(a) + wide(b) + wide(c)) >> N)"},
	{"carry_across_lanes", unsigned, vector, "let(s, a+b, s+turn((s < a)&1))"},
	{"borrow_chain", unsigned, all, "c - d - (a < b)&1"},
	{"overflow_signed", unsigned, all, "let(s, a+b, ((s^a)&(s^b))>>(N-1))"},
	{"compare_two_words", every, all, "a < c || a == c && unsigned(b) < unsigned(d)"},

	// Saturation.
	{"saturate_sum", unsigned, all, "let(s, a+b, cond(s < a, MAX, s))"},
	{"saturate_sum_by_min", unsigned, all, "min(a, ^b) + b"},
	{"saturate_difference", unsigned, all, "cond(a > b, a-b, 0)"},
	{"saturate_sum_widened", widening, all, "narrow(clamp(signed(wide(a))+signed(wide(b)), MIN, MAX))"},
	{"saturate_difference_widened", widening, all, "let(s, signed(wide(a))-signed(wide(b)), narrow(cond(s > MAX, MAX, cond(s < MIN, MIN, s))))"},
	{"saturate_product", widening, all, "convert_T_sat(wide(a) * wide(b) >> 2)"},
	{"saturate_to_unsigned_half", narrowing, all, "half(unsigned(min(max(a, 0), 1<<H-1)))"},
	{"saturate_to_signed_half", signed[1:], all, "half(max(min(a, 1<<(H-1)-1), -1<<(H-1)))"},

	// Minimum, maximum, magnitude and sign.
	{"min_by_select", every, all, "cond(a < b, a, b)"},
	{"max_by_mask", every, all, "a ^ (a^b)&-((a < b)&1)"},
	{"max_off_by_one", every, all, "cond(a > 4, a, 5)"},
	{"min_other_sign", every, all, "cond(signed(a) < signed(b), unsigned(a), unsigned(b))"},
	{"min_of_complements", every, all, "^min(^a, ^b)"},
	{"median", every, all, "max(min(a, b), min(max(a, b), c))"},
	{"abs_by_select", signed, all, "cond(a < 0, -unsigned(a), unsigned(a))"},
	{"abs_by_shift", signed, all, "let(s, unsigned(a>>(N-1)), (unsigned(a)+s)^s)"},
	{"abs_negated", signed, all, "cond(a > 0, -unsigned(a), unsigned(a))"},
	{"abs_top_bit", signed, all, "abs(a) >> (N-1)"},
	{"abs_widened", signed[:3], all, "wide(abs(a)) + wide(abs(b))"},
	{"distance_by_select", every, all, "cond(a > b, unsigned(a)-unsigned(b), unsigned(b)-unsigned(a))"},
	{"distance_summed", every, all, "abs_diff(a, b) + unsigned(c)"},
	{"three_way_compare", signed, all, "(a > b)&1 - (a < b)&1"},
	{"range_check", every, all, "a >= 10 && a <= 100"},

	// Bytes and bits.
	{"byte_swap", unsigned[1:2], all, "a<<8 | a>>8"},
	{"byte_swap", words[1:], all, "a<<24 | a&0xff00<<8 | a>>8&0xff00 | a>>24"},
	{"byte_swap", unsigned[3:], all, "let(s, a<<32|a>>32, let(t, s&0xffff0000ffff<<16|s>>16&0xffff0000ffff, t&0xff00ff00ff00ff<<8|t>>8&0xff00ff00ff00ff))"},
	{"byte_swap_in_halves", unsigned[2:], all, "a&0x00ff00ff00ff00ff<<8 | a>>8&0x00ff00ff00ff00ff"},
	{"byte_swap_by_rotates", words, all, "rotate(a&0x00ff00ff, 24) | rotate(a, 8)&0x00ff00ff"},
	{"byte_permute", words, all, "a>>16&0xff | b&0xff00 | a&0xff<<16 | b>>8<<24"},
	{"bit_reverse", unsigned[:1], all, "let(s, a<<4|a>>4, let(t, s&0x33<<2|s>>2&0x33, t&0x55<<1|t>>1&0x55))"},
	{"bit_count", words[1:], all, "let(s, a-a>>1&0x55555555, let(t, s&0x33333333+s>>2&0x33333333, (t+t>>4)&0x0f0f0f0f*0x01010101>>24))"},
	{"lowest_bit", unsigned, all, "a&-a ^ b&(b-1)"},
	{"power_of_two", unsigned, all, "a != 0 && a&(a-1) == 0"},
	{"trailing_zeros", unsigned, all, "popcount(^a & (a-1))"},
	{"logarithm", unsigned, all, "cond(a == 0, MAX, N-1-clz(a))"},

	// Bit fields.
	{"field_extract", every, all, "a >> 3 & (1<<H - 1)"},
	{"field_extract_signed", signed, all, "a << 2 >> (H+1)"},
	{"field_extract_variable", unsigned, all, "a >> (b&(N-1)) & (1<<(c&(N-1)) - 1)"},
	{"field_extract_by_shifts", every, all, "a << (b&(N-1)) >> (c&(N-1))"},
	{"field_insert", every, all, "a & ^(7<<H) | b&7<<H"},
	{"field_merge", every, all, "a&c | b & ^c"},
	{"field_sign_extend", unsigned, all, "(a&(1<<H-1) ^ 1<<(H-1)) - 1<<(H-1)"},
	{"field_pack", widening, all, "wide(a)<<N | wide(unsigned(b))"},
	{"bit_test", every, all, "cond(a&(1<<(b&(N-1))) != 0, c, ^c)"},
	{"majority", unsigned, all, "a&b ^ a&c ^ b&c"},

	// Division by constants.
	{"divide_with_remainder", every, all, "a/10 ^ a%10<<3"},
	{"divide_twice", every, all, "a / 3 / 7"},
	{"divide_rounding_up", unsigned, all, "(a + 6) / 7 * 7"},
	{"divide_by_power_of_two", signed, all, "a/16 ^ a%-8"},
	{"divide_by_shifted_one", every, all, "a / (1 << (b & (H-1)))"},
	{"divide_by_lane", every, vector, "a / lanes(7, 1, 2, -3, MAX, 10, 1<<H, 25, 6)"},
	{"divide_widened", widening, all, "wide(a) * wide(b) / 255"},
	{"divide_then_compare", every, all, "a/6 < 5"},
	{"remainder_by_lane", every, vector, "a % lanes(3, 4, -7, 1, MAX, 100, 1<<H+1)"},
	{"remainder_not_negative", signed, all, "(a%12 + 12) % 12"},
	{"remainder_equals", every, all, "a%7 == 3"},
	{"divisible", every, all, "a%6 == 0"},
	{"divisible_by_lane", every, vector, "a%lanes(2, 13, 1, 6, 16, MAX, 5) == 0"},

	// Branches, switches and loops.
	{"branch_clamp", every, all, "when(a < b, b, when(a > c, c, a))"},
	{"branch_guards_division", unsigned, scalar, "when(b != 0, a/b, MAX)"},
	{"branch_implies", every, scalar, "when(a > 3, when(a >= 0, a%4, 9), b>>1)"},
	{"switch_table", every, all, "pick(a&7, 3, MAX, 0, MIN, -2, 41, 7) ^ b"},
	{"switch_linear", every, scalar, "pick(a, 10, 20, 30, 40, 50, 0)"},
	{"switch_operations", unsigned, all, "pick(a&7, b+c, b-c, b*c, b^c, b>>c, ^b)"},
	{"loop_sum", unsigned, all, "loop(a, i < b&7, v+i, v)"},
	{"loop_sum_of_squares", unsigned, scalar, "loop(a, i < a&15, v+i*i, v)"},
	{"loop_polynomial", unsigned, all, "loop(a, i < 4, v*a+i, v)"},
	{"loop_crc", unsigned, all, "loop(a, i < 8, v>>1^-(v&1)&0xc96c5795edb88321, v)"},
	{"loop_bit_count", unsigned[:3], scalar, "loop(a, v != 0, v&(v-1), i)"},
	{"loop_bit_length", unsigned[:3], scalar, "loop(a, v != 0, v>>1, i)"},
	{"loop_past_wrap", unsigned, scalar, "loop(a, v >= MAX-20, v+3, v^i)"},
	{"loop_maximum", signed, all, "loop(a, i < 3, max(v, rotate(a, i+1)), v)"},
}
