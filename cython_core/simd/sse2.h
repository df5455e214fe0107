/* Half a vector in SSE2, which every x86-64 processor has. */
#include <emmintrin.h>

#define NF_VECTORS "SSE2"

typedef __m128i HalfShorts;
typedef __m128i HalfInts;
typedef __m128 HalfFloats;

#define half_shorts_of(n) _mm_set1_epi16((short)(n))
#define half_shorts_of_pair(from) _mm_set1_epi32(nf_pair(from))
#define half_shorts_load(from) _mm_loadu_si128((const __m128i *)(from))
#define half_shorts_store(to, a) _mm_storeu_si128((__m128i *)(to), a)
#define half_shorts_and _mm_and_si128
#define half_shorts_or _mm_or_si128
#define half_shorts_without(a, b) _mm_andnot_si128(b, a)
#define half_shorts_add _mm_add_epi16
#define half_shorts_add_saturated _mm_adds_epi16
#define half_shorts_subtract _mm_sub_epi16
#define half_shorts_multiply _mm_mullo_epi16
#define half_shorts_high_product _mm_mulhi_epu16
#define half_shorts_scale _mm_mulhi_epi16
#define half_shorts_min _mm_min_epi16
#define half_shorts_max _mm_max_epi16
#define half_shorts_equal _mm_cmpeq_epi16
#define half_shorts_greater _mm_cmpgt_epi16
#define half_shorts_shift _mm_srai_epi16
#define half_shorts_narrow _mm_packs_epi32
#define half_shorts_bits(low, high) _mm_movemask_epi8(_mm_packs_epi16(low, high))

NF_INLINE HalfShorts half_shorts_load_bytes(const int8_t *from) {
    __m128i bytes = _mm_loadl_epi64((const __m128i *)from);
    return _mm_srai_epi16(_mm_unpacklo_epi8(bytes, bytes), 8);
}

#define half_ints_of _mm_set1_epi32
#define half_ints_load half_shorts_load
#define half_ints_store half_shorts_store
#define half_ints_and _mm_and_si128
#define half_ints_add _mm_add_epi32
#define half_ints_equal _mm_cmpeq_epi32
#define half_ints_shift _mm_srai_epi32
#define half_ints_add_products(sums, a, b) _mm_add_epi32(sums, _mm_madd_epi16(a, b))
#define half_ints_round _mm_cvtps_epi32
#define half_ints_bits(mask) _mm_movemask_ps(_mm_castsi128_ps(mask))

NF_INLINE HalfInts half_ints_load_shorts(const int16_t *from) {
    __m128i shorts = _mm_loadl_epi64((const __m128i *)from);
    return _mm_srai_epi32(_mm_unpacklo_epi16(shorts, shorts), 16);
}

NF_INLINE int32_t half_ints_total(HalfInts a) {
    a = _mm_add_epi32(a, _mm_shuffle_epi32(a, 0x4E));
    return _mm_cvtsi128_si32(_mm_add_epi32(a, _mm_shuffle_epi32(a, 0xB1)));
}

#if defined(__GNUC__)
#define ints_keep(a) __asm__ volatile("" : "+x"((a).low), "+x"((a).high))
#endif

#define half_floats_of _mm_set1_ps
#define half_floats_load _mm_loadu_ps
#define half_floats_store _mm_storeu_ps
#define half_floats_from _mm_cvtepi32_ps
#define half_floats_add _mm_add_ps
#define half_floats_subtract _mm_sub_ps
#define half_floats_multiply _mm_mul_ps
#define half_floats_divide _mm_div_ps
#define half_floats_max _mm_max_ps
#define half_floats_min _mm_min_ps
#define half_floats_root _mm_sqrt_ps
