// One work-group handles one block of `words` 64-bit words.

// fill generates inputs exactly as inputs.Pattern.Fill does. Each key is
// repeated in every lane of its word, and `tops` holds each lane's top bit.
kernel void fill(global ulong *out, global const ulong *base, global const ulong *free,
    global const ulong *keys, ulong tops, uint words)
{
  const ulong key = keys[get_group_id(0)], low = key & ~tops, high = key & tops;
  out += get_group_id(0) * words;
  for (uint i = get_local_id(0); i < words; i += get_local_size(0)) {
    const ulong rest = base[i] & ~tops;
    out[i] = base[i] ^ (((rest + low) ^ rest ^ high) & free[i]);
  }
}

// term is the same function as in package digest.
ulong term(ulong word, ulong key, ulong factor)
{
  return mul_hi(word ^ key, factor) ^ ((word ^ key) * factor);
}

// digest writes the digest of each block, plus a nonce that shows that this
// very launch ran. If `poison` is set, it gets a spoiled copy of each word,
// ready to be the output of the next kernel under test.
kernel void digest(global const ulong2 *in, global ulong2 *poison, uint skip, uint words,
    global ulong *digests, ulong nonce, local ulong *sums)
{
  const size_t first = (skip + get_group_id(0) * words) / 2;
  const uint lane = get_local_id(0), lanes = get_local_size(0);
  ulong sum = 0, key = (2 * lane + 1) * KEY_STEP, factor = FIRST_FACTOR + 2 * lane * FACTOR_STEP;
#pragma unroll 4
  for (uint i = lane; i < words / 2; i += lanes) {
    const ulong2 pair = in[first + i];
    if (poison) poison[first + i] = pair ^ POISON_BITS;
    sum += term(pair.x, key, factor) + term(pair.y, key + KEY_STEP, factor + FACTOR_STEP);
    key += 2 * lanes * KEY_STEP;
    factor += 2 * lanes * FACTOR_STEP;
  }
  sums[lane] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane == 0) {
    for (uint i = 1; i < lanes; i++) sum += sums[i];
    digests[get_group_id(0)] = sum + nonce;
  }
}
