/* Sixteen 16-bit numbers worked on at once: in one AVX2 register, or in plain C with the same answers.
 * A comparison gives all ones or all zeros in each lane. */
#ifndef NINEFOLD_LANES_H
#define NINEFOLD_LANES_H

#include <string.h>

#include "platform.h"

#if defined(__AVX2__)

typedef __m256i Lanes;

#define lanes_of(n) _mm256_set1_epi16((short)(n))
#define lanes_load(from) _mm256_loadu_si256((const __m256i *)(from))
#define lanes_store(to, a) _mm256_storeu_si256((__m256i *)(to), a)
#define lanes_any(a) (_mm256_movemask_epi8(a) != 0)
#define lanes_and _mm256_and_si256
#define lanes_or _mm256_or_si256
#define lanes_without(a, b) _mm256_andnot_si256(b, a)
#define lanes_add _mm256_add_epi16
#define lanes_subtract _mm256_sub_epi16
#define lanes_equal _mm256_cmpeq_epi16
#define lanes_greater _mm256_cmpgt_epi16
#define lanes_shift _mm256_srai_epi16

static inline Lanes lanes_scale(Lanes high, Lanes low, Lanes bound) {
    Lanes middle = _mm256_mullo_epi16(high, bound), sum = lanes_add(middle, _mm256_mulhi_epu16(low, bound));
    Lanes no_carry = lanes_equal(_mm256_max_epu16(sum, middle), sum);
    return lanes_add(lanes_add(_mm256_mulhi_epu16(high, bound), lanes_of(1)), no_carry);
}

#else

#if defined(__GNUC__) /* its vector types become SSE2 or NEON; it makes poor code of a loop over single lanes */
typedef int16_t Part __attribute__((vector_size(16)));
#define MASK(comparison) (comparison)
#else
typedef int16_t Part;
#define MASK(comparison) -(comparison)
#endif

enum { PARTS = 32 / sizeof(Part) };
typedef struct { Part at[PARTS]; } Lanes;

#define EACH_PART(value) { Lanes out; for (int i = 0; i < PARTS; i++) out.at[i] = (Part)(value); return out; }

static inline Lanes lanes_of(int n) { Part zero = {0}; EACH_PART(zero + (int16_t)n) }
static inline Lanes lanes_load(const void *from) { Lanes out; memcpy(&out, from, sizeof out); return out; }
static inline void lanes_store(void *to, Lanes a) { memcpy(to, &a, sizeof a); }
static inline int lanes_any(Lanes a) { uint64_t w[4]; lanes_store(w, a); return (w[0] | w[1] | w[2] | w[3]) != 0; }
static inline Lanes lanes_and(Lanes a, Lanes b) EACH_PART(a.at[i] & b.at[i])
static inline Lanes lanes_or(Lanes a, Lanes b) EACH_PART(a.at[i] | b.at[i])
static inline Lanes lanes_without(Lanes a, Lanes b) EACH_PART(a.at[i] & ~b.at[i])
static inline Lanes lanes_add(Lanes a, Lanes b) EACH_PART(a.at[i] + b.at[i])
static inline Lanes lanes_subtract(Lanes a, Lanes b) EACH_PART(a.at[i] - b.at[i])
static inline Lanes lanes_equal(Lanes a, Lanes b) EACH_PART(MASK(a.at[i] == b.at[i]))
static inline Lanes lanes_greater(Lanes a, Lanes b) EACH_PART(MASK(a.at[i] > b.at[i]))
static inline Lanes lanes_shift(Lanes a, int bits) EACH_PART(a.at[i] >> bits)

static inline Lanes lanes_scale(Lanes high, Lanes low, Lanes bound) {
    uint16_t h[16], l[16], b[16];
    lanes_store(h, high), lanes_store(l, low), lanes_store(b, bound);
    for (int i = 0; i < 16; i++) h[i] = (uint16_t)(((uint32_t)h[i] * b[i] + ((uint32_t)l[i] * b[i] >> 16)) >> 16);
    return lanes_load(h);
}

#endif

#endif
