/* The vector steps that compilers do not find by themselves, each beside a portable loop with the same result. */
#ifndef NINEFOLD_FLAT_LANES_H
#define NINEFOLD_FLAT_LANES_H

#include "platform.h"

#define NF_FEATURES 32
#define NF_MAX_FEATURE 511

#if defined(__AVX2__)

#define NF_LOAD(from) _mm256_loadu_si256((const __m256i *)(from))
#define NF_STORE(to, value) _mm256_storeu_si256((__m256i *)(to), value)

static inline __m256i nf_clipped(__m256i features) {
    return _mm256_min_epi16(_mm256_max_epi16(features, _mm256_setzero_si256()), _mm256_set1_epi16(NF_MAX_FEATURE));
}

static inline uint64_t nf_matches(const uint32_t *words, uint32_t mask) {
    __m256i none[4], bytes;
    uint64_t found = 0;
    for (int half = 0; half < 64; half += 32) {
        for (int i = 0; i < 4; i++) {
            __m256i shared = _mm256_and_si256(NF_LOAD(words + half + 8 * i), _mm256_set1_epi32((int)mask));
            none[i] = _mm256_cmpeq_epi32(shared, _mm256_setzero_si256());
        }
        bytes = _mm256_packs_epi16(_mm256_packs_epi32(none[0], none[1]), _mm256_packs_epi32(none[2], none[3]));
        bytes = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
        found |= (uint64_t)(uint32_t)_mm256_movemask_epi8(bytes) << half;
    }
    return ~found;
}

static inline void nf_exchange(
    int16_t *cell, int16_t *growth, const int16_t *a_out, const int16_t *a_in, const int16_t *b_out, const int16_t *b_in
) {
    for (int i = 0; i < NF_FEATURES; i += 16) {
        __m256i before = NF_LOAD(cell + i);
        __m256i a = _mm256_sub_epi16(NF_LOAD(a_in + i), NF_LOAD(a_out + i));
        __m256i b = _mm256_sub_epi16(NF_LOAD(b_in + i), NF_LOAD(b_out + i));
        __m256i after = _mm256_add_epi16(before, _mm256_add_epi16(a, b));
        NF_STORE(cell + i, after);
        NF_STORE(growth + i, _mm256_add_epi16(NF_LOAD(growth + i), _mm256_sub_epi16(nf_clipped(after), nf_clipped(before))));
    }
}

static inline int nf_weigh(const int16_t *cell, const int16_t *weights) {
    __m256i wide = _mm256_setzero_si256();
    for (int i = 0; i < NF_FEATURES; i += 16) {
        wide = _mm256_add_epi32(wide, _mm256_madd_epi16(nf_clipped(NF_LOAD(cell + i)), NF_LOAD(weights + i)));
    }
    __m128i sum = _mm_add_epi32(_mm256_castsi256_si128(wide), _mm256_extracti128_si256(wide, 1));
    sum = _mm_add_epi32(sum, _mm_unpackhi_epi64(sum, sum));
    return _mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_srli_epi64(sum, 32)));
}

#else

static inline int16_t nf_clipped(int16_t feature) {
    feature = feature < 0 ? 0 : feature;
    return feature > NF_MAX_FEATURE ? NF_MAX_FEATURE : feature;
}

static inline uint64_t nf_matches(const uint32_t *words, uint32_t mask) {
    uint32_t any = 0;
    uint64_t found = 0;
    for (int i = 0; i < 64; i++) any |= words[i];
    if (any & mask) {
        for (int i = 0; i < 64; i++) found |= (uint64_t)((words[i] & mask) != 0) << i;
    }
    return found;
}

static inline void nf_exchange(
    int16_t *__restrict cell, int16_t *__restrict growth, const int16_t *a_out, const int16_t *a_in,
    const int16_t *b_out, const int16_t *b_in
) {
    for (int i = 0; i < NF_FEATURES; i++) {
        int16_t after = (int16_t)(cell[i] + a_in[i] - a_out[i] + b_in[i] - b_out[i]);
        growth[i] = (int16_t)(growth[i] + nf_clipped(after) - nf_clipped(cell[i]));
        cell[i] = after;
    }
}

static inline int nf_weigh(const int16_t *cell, const int16_t *weights) {
    int total = 0;
    for (int i = 0; i < NF_FEATURES; i++) total += nf_clipped(cell[i]) * weights[i];
    return total;
}

#endif

#endif
