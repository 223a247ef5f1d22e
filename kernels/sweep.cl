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

// digest writes what digest.Of gives for each block, plus a nonce that shows
// that this very launch ran. If `poison` is set, it gets a spoiled copy of
// each word, ready to be the output of the next kernel under test.
kernel void digest(global const ulong2 *in, global ulong2 *poison, uint skip, uint words,
    global ulong *digests, ulong nonce, local ulong *sums)
{
  const size_t first = (skip + get_group_id(0) * words) / 2;
  const uint lane = get_local_id(0), lanes = get_local_size(0);
  ulong sum = 0, even = (lane + 1) * EVEN_STEP, odd = (lane + 1) * ODD_STEP;
#pragma unroll 4
  for (uint i = lane; i < words / 2; i += lanes) {
    const ulong2 pair = in[first + i];
    if (poison) poison[first + i] = pair ^ POISON_BITS;
    const ulong x = pair.x ^ even, y = pair.y ^ odd;
    sum += mul_hi(x, y) ^ (x * y);
    even += lanes * EVEN_STEP;
    odd += lanes * ODD_STEP;
  }
  sums[lane] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane == 0) {
    for (uint i = 1; i < lanes; i++) sum += sums[i];
    digests[get_group_id(0)] = sum + nonce;
  }
}
