/* The vector layer in AVX2. */
#include <immintrin.h>

#define NF_VECTORS "AVX2"

typedef __m256i Shorts;
typedef __m256i Ints;
typedef __m256 Floats;

#define shorts_of(n) _mm256_set1_epi16((short)(n))
#define shorts_of_pair(from) _mm256_set1_epi32(nf_pair(from))
#define shorts_load(from) _mm256_loadu_si256((const __m256i *)(from))
#define shorts_load_bytes(from) _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)(from)))
#define shorts_store(to, a) _mm256_storeu_si256((__m256i *)(to), a)
#define shorts_and _mm256_and_si256
#define shorts_or _mm256_or_si256
#define shorts_without(a, b) _mm256_andnot_si256(b, a)
#define shorts_add _mm256_add_epi16
#define shorts_add_saturated _mm256_adds_epi16
#define shorts_subtract _mm256_sub_epi16
#define shorts_multiply _mm256_mullo_epi16
#define shorts_high_product _mm256_mulhi_epu16
#define shorts_scale _mm256_mulhi_epi16
#define shorts_min _mm256_min_epi16
#define shorts_max _mm256_max_epi16
#define shorts_equal _mm256_cmpeq_epi16
#define shorts_greater _mm256_cmpgt_epi16
#define shorts_shift _mm256_srai_epi16
#define shorts_narrow(a, b) _mm256_permute4x64_epi64(_mm256_packs_epi32(a, b), 0xD8)
#define shorts_any(mask) (_mm256_movemask_epi8(mask) != 0)

NF_INLINE int shorts_bits(Shorts mask) {
    return _mm_movemask_epi8(_mm_packs_epi16(_mm256_castsi256_si128(mask), _mm256_extracti128_si256(mask, 1)));
}

#define ints_of _mm256_set1_epi32
#define ints_load shorts_load
#define ints_load_shorts(from) _mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)(from)))
#define ints_store shorts_store
#define ints_and _mm256_and_si256
#define ints_add _mm256_add_epi32
#define ints_equal _mm256_cmpeq_epi32
#define ints_shift _mm256_srai_epi32
#define ints_add_products(sums, a, b) _mm256_add_epi32(sums, _mm256_madd_epi16(a, b))
#define ints_round _mm256_cvtps_epi32
#define ints_bits(mask) _mm256_movemask_ps(_mm256_castsi256_ps(mask))

NF_INLINE void ints_store_shorts(int16_t *to, Ints a) {
    _mm_storeu_si128((__m128i *)to, _mm_packs_epi32(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1)));
}

NF_INLINE int32_t ints_total(Ints a) {
    __m128i half = _mm_add_epi32(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
    half = _mm_add_epi32(half, _mm_shuffle_epi32(half, 0x4E));
    return _mm_cvtsi128_si32(_mm_add_epi32(half, _mm_shuffle_epi32(half, 0xB1)));
}

#if defined(__GNUC__)
#define ints_keep(a) __asm__ volatile("" : "+x"(a))
#else
#define ints_keep(a)
#endif

#define floats_of _mm256_set1_ps
#define floats_load _mm256_loadu_ps
#define floats_store _mm256_storeu_ps
#define floats_from _mm256_cvtepi32_ps
#define floats_add _mm256_add_ps
#define floats_subtract _mm256_sub_ps
#define floats_multiply _mm256_mul_ps
#define floats_divide _mm256_div_ps
#define floats_max _mm256_max_ps
#define floats_min _mm256_min_ps
#define floats_root _mm256_sqrt_ps
