/* Half a vector in plain C: for any other processor, and as the definition that the tests hold the others to. */
#include <math.h>

#define NF_VECTORS "scalar"

typedef struct { int16_t at[8]; } HalfShorts;
typedef struct { int32_t at[4]; } HalfInts;
typedef struct { float at[4]; } HalfFloats;

#define SHORTS(name, parameters, lane) static inline HalfShorts half_shorts_##name parameters { \
    HalfShorts out; for (int i = 0; i < 8; i++) out.at[i] = (int16_t)(lane); return out; }
#define INTS(name, parameters, lane) static inline HalfInts half_ints_##name parameters { \
    HalfInts out; for (int i = 0; i < 4; i++) out.at[i] = (int32_t)(lane); return out; }
#define FLOATS(name, parameters, lane) static inline HalfFloats half_floats_##name parameters { \
    HalfFloats out; for (int i = 0; i < 4; i++) out.at[i] = (float)(lane); return out; }

static inline int32_t nf_saturated(int32_t n) { return n < INT16_MIN ? INT16_MIN : n > INT16_MAX ? INT16_MAX : n; }

static inline HalfShorts half_shorts_load(const void *from) { HalfShorts a; memcpy(&a, from, sizeof a); return a; }
static inline void half_shorts_store(void *to, HalfShorts a) { memcpy(to, &a, sizeof a); }
SHORTS(of, (int n), n)
SHORTS(of_pair, (const int16_t *from), from[i % 2])
SHORTS(load_bytes, (const int8_t *from), from[i])
SHORTS(and, (HalfShorts a, HalfShorts b), a.at[i] & b.at[i])
SHORTS(or, (HalfShorts a, HalfShorts b), a.at[i] | b.at[i])
SHORTS(without, (HalfShorts a, HalfShorts b), a.at[i] & ~b.at[i])
SHORTS(add, (HalfShorts a, HalfShorts b), a.at[i] + b.at[i])
SHORTS(add_saturated, (HalfShorts a, HalfShorts b), nf_saturated(a.at[i] + b.at[i]))
SHORTS(subtract, (HalfShorts a, HalfShorts b), a.at[i] - b.at[i])
SHORTS(multiply, (HalfShorts a, HalfShorts b), a.at[i] * b.at[i])
SHORTS(high_product, (HalfShorts a, HalfShorts b), (uint32_t)(uint16_t)a.at[i] * (uint16_t)b.at[i] >> 16)
SHORTS(scale, (HalfShorts a, HalfShorts b), a.at[i] * b.at[i] >> 16)
SHORTS(min, (HalfShorts a, HalfShorts b), a.at[i] < b.at[i] ? a.at[i] : b.at[i])
SHORTS(max, (HalfShorts a, HalfShorts b), a.at[i] > b.at[i] ? a.at[i] : b.at[i])
SHORTS(equal, (HalfShorts a, HalfShorts b), -(a.at[i] == b.at[i]))
SHORTS(greater, (HalfShorts a, HalfShorts b), -(a.at[i] > b.at[i]))
SHORTS(shift, (HalfShorts a, int bits), a.at[i] >> bits)
SHORTS(narrow, (HalfInts a, HalfInts b), nf_saturated(i < 4 ? a.at[i] : b.at[i - 4]))

static inline int half_shorts_bits(HalfShorts low, HalfShorts high) {
    int bits = 0;
    for (int i = 0; i < 8; i++) bits |= (low.at[i] & 1) << i | (high.at[i] & 1) << (i + 8);
    return bits;
}

static inline HalfInts half_ints_load(const void *from) { HalfInts a; memcpy(&a, from, sizeof a); return a; }
static inline void half_ints_store(void *to, HalfInts a) { memcpy(to, &a, sizeof a); }
static inline int32_t half_ints_total(HalfInts a) { return (int32_t)((int64_t)a.at[0] + a.at[1] + a.at[2] + a.at[3]); }
static inline int half_ints_bits(HalfInts a) { return (a.at[0] & 1) | (a.at[1] & 2) | (a.at[2] & 4) | (a.at[3] & 8); }
INTS(of, (int32_t n), n)
INTS(load_shorts, (const int16_t *from), from[i])
INTS(and, (HalfInts a, HalfInts b), a.at[i] & b.at[i])
INTS(add, (HalfInts a, HalfInts b), (int64_t)a.at[i] + b.at[i])
INTS(equal, (HalfInts a, HalfInts b), -(a.at[i] == b.at[i]))
INTS(shift, (HalfInts a, int bits), a.at[i] >> bits)
INTS(add_products, (HalfInts sums, HalfShorts a, HalfShorts b),
     (int64_t)sums.at[i] + a.at[2 * i] * b.at[2 * i] + a.at[2 * i + 1] * b.at[2 * i + 1])
INTS(round, (HalfFloats a), lrintf(a.at[i]))

static inline void half_floats_store(float *to, HalfFloats a) { memcpy(to, &a, sizeof a); }
FLOATS(of, (float n), n)
FLOATS(load, (const float *from), from[i])
FLOATS(from, (HalfInts a), a.at[i])
FLOATS(add, (HalfFloats a, HalfFloats b), a.at[i] + b.at[i])
FLOATS(subtract, (HalfFloats a, HalfFloats b), a.at[i] - b.at[i])
FLOATS(multiply, (HalfFloats a, HalfFloats b), a.at[i] * b.at[i])
FLOATS(divide, (HalfFloats a, HalfFloats b), a.at[i] / b.at[i])
FLOATS(max, (HalfFloats a, HalfFloats b), a.at[i] > b.at[i] ? a.at[i] : b.at[i])
FLOATS(min, (HalfFloats a, HalfFloats b), a.at[i] < b.at[i] ? a.at[i] : b.at[i])
FLOATS(root, (HalfFloats a), sqrtf(a.at[i]))

#undef SHORTS
#undef INTS
#undef FLOATS
