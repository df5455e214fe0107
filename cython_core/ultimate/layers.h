/* The integer arithmetic of the network, in AVX2 and in plain C with the same answers. Lengths are multiples of 16. */
#ifndef NINEFOLD_LAYERS_H
#define NINEFOLD_LAYERS_H

#include "platform.h"

#if defined(__linux__)
#include <sys/mman.h>
/* Rows are read all over the table. In huge pages it also fills faster. */
static inline void nf_prefer_huge_pages(void *start, size_t size) { (void)madvise(start, size, MADV_HUGEPAGE); }
#else
static inline void nf_prefer_huge_pages(void *start, size_t size) { (void)start, (void)size; }
#endif

#if defined(__AVX2__)

#define LOAD(from) _mm256_loadu_si256((const __m256i *)(from))
#define STORE(to, a) _mm256_storeu_si256((__m256i *)(to), a)
#define PRODUCTS(x, weights) _mm256_madd_epi16(LOAD(x), LOAD(weights))
#if defined(__GNUC__) /* left alone, it takes all the products first and spills them */
#define IN_ORDER(a, b, c, d) __asm__ volatile("" : "+x"(a), "+x"(b), "+x"(c), "+x"(d))
#else
#define IN_ORDER(a, b, c, d)
#endif
#define WIDEN(from) _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)(from)))

static inline int32_t nf_dot(const int16_t *x, const int16_t *weights, int length) {
    __m256i sums = PRODUCTS(x, weights);
    for (int i = 16; i < length; i += 16) sums = _mm256_add_epi32(sums, PRODUCTS(x + i, weights + i));
    __m128i half = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    half = _mm_add_epi32(half, _mm_shuffle_epi32(half, 0x4E));
    return _mm_cvtsi128_si32(_mm_add_epi32(half, _mm_shuffle_epi32(half, 0xB1)));
}

/* Each 128-bit half holds its share of the dot products with four rows. */
static inline __m256i nf_four_dots(const int16_t *x, const int16_t *rows, int length) {
    __m256i a = PRODUCTS(x, rows), b = PRODUCTS(x, rows + length);
    __m256i c = PRODUCTS(x, rows + 2 * length), d = PRODUCTS(x, rows + 3 * length);
    for (int i = 16; i < length; i += 16) {
        a = _mm256_add_epi32(a, PRODUCTS(x + i, rows + i));
        b = _mm256_add_epi32(b, PRODUCTS(x + i, rows + length + i));
        c = _mm256_add_epi32(c, PRODUCTS(x + i, rows + 2 * length + i));
        d = _mm256_add_epi32(d, PRODUCTS(x + i, rows + 3 * length + i));
        IN_ORDER(a, b, c, d);
    }
    a = _mm256_add_epi32(_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
    c = _mm256_add_epi32(_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
    return _mm256_add_epi32(_mm256_unpacklo_epi64(a, c), _mm256_unpackhi_epi64(a, c));
}

static inline __m256i nf_join_halves(__m256i a, __m256i b) {
    return _mm256_add_epi32(_mm256_blend_epi32(a, b, 0xF0), _mm256_permute2x128_si256(a, b, 0x21));
}

static inline void nf_layer(const int16_t *x, int length, const int16_t *rows, const int32_t *biases, int count,
                            int shift, int least, int16_t *out) {
    for (int i = 0; i < count; i += 16, rows += 16 * length) {
        /* Outputs 0-3 and 8-11, then 4-7 and 12-15: the order that packing undoes. */
        __m256i a = nf_join_halves(nf_four_dots(x, rows, length), nf_four_dots(x, rows + 8 * length, length));
        __m256i b = nf_join_halves(nf_four_dots(x, rows + 4 * length, length), nf_four_dots(x, rows + 12 * length, length));
        a = _mm256_add_epi32(a, _mm256_permute2x128_si256(LOAD(biases + i), LOAD(biases + i + 8), 0x20));
        b = _mm256_add_epi32(b, _mm256_permute2x128_si256(LOAD(biases + i), LOAD(biases + i + 8), 0x31));
        a = _mm256_packs_epi32(_mm256_srai_epi32(a, shift), _mm256_srai_epi32(b, shift));
        STORE(out + i, _mm256_max_epi16(a, _mm256_set1_epi16((short)least)));
    }
}

static inline void nf_swap_row(int16_t *sums, const int8_t *gone, const int8_t *come, int length) {
    for (int i = 0; i < length; i += 16)
        STORE(sums + i, _mm256_add_epi16(LOAD(sums + i), _mm256_sub_epi16(WIDEN(come + i), WIDEN(gone + i))));
}

static inline void nf_rectify(const int16_t *sums, const int16_t *wide, const int8_t *row, int length, int16_t *out) {
    for (int i = 0; i < length; i += 16) {
        __m256i sum = _mm256_add_epi16(_mm256_add_epi16(LOAD(sums + i), LOAD(wide + i)), WIDEN(row + i));
        STORE(out + i, _mm256_max_epi16(sum, _mm256_setzero_si256()));
    }
}

static inline int nf_differences(const uint16_t *a, const uint16_t *b) {
    __m128i same = _mm_cmpeq_epi16(_mm_loadu_si128((const __m128i *)a), _mm_loadu_si128((const __m128i *)b));
    return (~_mm_movemask_epi8(_mm_packs_epi16(same, same)) & 255) | (a[8] != b[8]) << 8;
}

#else

static inline int32_t nf_dot(const int16_t *x, const int16_t *weights, int length) {
    int32_t sum = 0;
    for (int i = 0; i < length; i++) sum += x[i] * weights[i];
    return sum;
}

static inline void nf_layer(const int16_t *x, int length, const int16_t *rows, const int32_t *biases, int count,
                            int shift, int least, int16_t *out) {
    for (int i = 0; i < count; i++) {
        int32_t sum = (nf_dot(x, rows + i * length, length) + biases[i]) >> shift;
        out[i] = (int16_t)(sum < least ? least : sum > INT16_MAX ? INT16_MAX : sum);
    }
}

static inline void nf_swap_row(int16_t *__restrict sums, const int8_t *gone, const int8_t *come, int length) {
    for (int i = 0; i < length; i++) sums[i] = (int16_t)(sums[i] + come[i] - gone[i]);
}

static inline void nf_rectify(const int16_t *sums, const int16_t *wide, const int8_t *row, int length,
                              int16_t *__restrict out) {
    for (int i = 0; i < length; i++) {
        int16_t sum = (int16_t)(sums[i] + wide[i] + row[i]);
        out[i] = sum > 0 ? sum : 0;
    }
}

static inline int nf_differences(const uint16_t *a, const uint16_t *b) {
    int differences = 0;
    for (int i = 0; i < 9; i++) differences |= (a[i] != b[i]) << i;
    return differences;
}

#endif

#endif
