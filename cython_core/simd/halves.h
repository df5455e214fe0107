/* Whole vectors, from the halves that sse2.h, neon.h or scalar.h defines. */

typedef struct { HalfShorts low, high; } Shorts;
typedef struct { HalfInts low, high; } Ints;
typedef struct { HalfFloats low, high; } Floats;

#define WHOLE(Type, name, parameters, first, second) \
    NF_INLINE Type name parameters { Type out; out.low = first; out.high = second; return out; }
#define SAME(Type, name, parameter, argument) WHOLE(Type, name, (parameter), half_##name(argument), out.low)
#define LOAD(Type, name, Item, half) WHOLE(Type, name, (const void *from), \
    half_##name((const Item *)from), half_##name((const Item *)from + half))
#define STORE(Type, name, Item, half) \
    NF_INLINE void name(void *to, Type a) { half_##name((Item *)to, a.low); half_##name((Item *)to + half, a.high); }
#define ONE(Type, name, From) WHOLE(Type, name, (From a), half_##name(a.low), half_##name(a.high))
#define TWO(Type, name) WHOLE(Type, name, (Type a, Type b), half_##name(a.low, b.low), half_##name(a.high, b.high))
#define SHIFT(Type, name) WHOLE(Type, name, (Type a, int bits), half_##name(a.low, bits), half_##name(a.high, bits))

SAME(Shorts, shorts_of, int n, n)
SAME(Shorts, shorts_of_pair, const int16_t *from, from)
LOAD(Shorts, shorts_load, int16_t, 8)
LOAD(Shorts, shorts_load_bytes, int8_t, 8)
STORE(Shorts, shorts_store, int16_t, 8)
TWO(Shorts, shorts_and)
TWO(Shorts, shorts_or)
TWO(Shorts, shorts_without)
TWO(Shorts, shorts_add)
TWO(Shorts, shorts_add_saturated)
TWO(Shorts, shorts_subtract)
TWO(Shorts, shorts_multiply)
TWO(Shorts, shorts_high_product)
TWO(Shorts, shorts_scale)
TWO(Shorts, shorts_min)
TWO(Shorts, shorts_max)
TWO(Shorts, shorts_equal)
TWO(Shorts, shorts_greater)
SHIFT(Shorts, shorts_shift)
WHOLE(Shorts, shorts_narrow, (Ints a, Ints b), half_shorts_narrow(a.low, a.high), half_shorts_narrow(b.low, b.high))
NF_INLINE int shorts_bits(Shorts mask) { return half_shorts_bits(mask.low, mask.high); }
NF_INLINE int shorts_any(Shorts mask) { return shorts_bits(mask) != 0; }

SAME(Ints, ints_of, int32_t n, n)
LOAD(Ints, ints_load, int32_t, 4)
LOAD(Ints, ints_load_shorts, int16_t, 4)
STORE(Ints, ints_store, int32_t, 4)
TWO(Ints, ints_and)
TWO(Ints, ints_add)
TWO(Ints, ints_equal)
SHIFT(Ints, ints_shift)
ONE(Ints, ints_round, Floats)
WHOLE(Ints, ints_add_products, (Ints sums, Shorts a, Shorts b),
      half_ints_add_products(sums.low, a.low, b.low), half_ints_add_products(sums.high, a.high, b.high))
NF_INLINE void ints_store_shorts(int16_t *to, Ints a) { half_shorts_store(to, half_shorts_narrow(a.low, a.high)); }
NF_INLINE int32_t ints_total(Ints a) { return half_ints_total(half_ints_add(a.low, a.high)); }
NF_INLINE int ints_bits(Ints mask) { return half_ints_bits(mask.low) | half_ints_bits(mask.high) << 4; }
#ifndef ints_keep
#define ints_keep(a)
#endif

SAME(Floats, floats_of, float n, n)
LOAD(Floats, floats_load, float, 4)
STORE(Floats, floats_store, float, 4)
ONE(Floats, floats_from, Ints)
ONE(Floats, floats_root, Floats)
TWO(Floats, floats_add)
TWO(Floats, floats_subtract)
TWO(Floats, floats_multiply)
TWO(Floats, floats_divide)
TWO(Floats, floats_max)
TWO(Floats, floats_min)

#undef WHOLE
#undef SAME
#undef LOAD
#undef STORE
#undef ONE
#undef TWO
#undef SHIFT
