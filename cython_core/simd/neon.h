/* Half a vector in NEON, which every 64-bit ARM processor has. */
#include <arm_neon.h>

#define NF_VECTORS "NEON"

typedef int16x8_t HalfShorts;
typedef int32x4_t HalfInts;
typedef float32x4_t HalfFloats;

#define half_shorts_of(n) vdupq_n_s16((int16_t)(n))
#define half_shorts_of_pair(from) vreinterpretq_s16_s32(vdupq_n_s32(nf_pair(from)))
#define half_shorts_load(from) vreinterpretq_s16_u8(vld1q_u8((const uint8_t *)(from)))
#define half_shorts_load_bytes(from) vmovl_s8(vld1_s8(from))
#define half_shorts_store(to, a) vst1q_u8((uint8_t *)(to), vreinterpretq_u8_s16(a))
#define half_shorts_and vandq_s16
#define half_shorts_or vorrq_s16
#define half_shorts_without vbicq_s16
#define half_shorts_add vaddq_s16
#define half_shorts_add_saturated vqaddq_s16
#define half_shorts_subtract vsubq_s16
#define half_shorts_multiply vmulq_s16
#define half_shorts_min vminq_s16
#define half_shorts_max vmaxq_s16
#define half_shorts_equal(a, b) vreinterpretq_s16_u16(vceqq_s16(a, b))
#define half_shorts_greater(a, b) vreinterpretq_s16_u16(vcgtq_s16(a, b))
#define half_shorts_shift(a, bits) vshlq_s16(a, vdupq_n_s16((int16_t)-(bits)))
#define half_shorts_narrow(a, b) vqmovn_high_s32(vqmovn_s32(a), b)

NF_INLINE HalfShorts half_shorts_scale(HalfShorts a, HalfShorts b) {
    int32x4_t low = vmull_s16(vget_low_s16(a), vget_low_s16(b)), high = vmull_high_s16(a, b);
    return vuzp2q_s16(vreinterpretq_s16_s32(low), vreinterpretq_s16_s32(high));
}

NF_INLINE HalfShorts half_shorts_high_product(HalfShorts a, HalfShorts b) {
    uint16x8_t x = vreinterpretq_u16_s16(a), y = vreinterpretq_u16_s16(b);
    uint32x4_t low = vmull_u16(vget_low_u16(x), vget_low_u16(y)), high = vmull_high_u16(x, y);
    return vuzp2q_s16(vreinterpretq_s16_u32(low), vreinterpretq_s16_u32(high));
}

NF_INLINE int half_shorts_bits(HalfShorts low, HalfShorts high) {
    static const int16_t bits[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    HalfShorts both = vorrq_s16(vandq_s16(low, vld1q_s16(bits)), vandq_s16(high, vshlq_n_s16(vld1q_s16(bits), 8)));
    return vaddvq_u16(vreinterpretq_u16_s16(both));
}

#define half_ints_of vdupq_n_s32
#define half_ints_load(from) vreinterpretq_s32_u8(vld1q_u8((const uint8_t *)(from)))
#define half_ints_load_shorts(from) vmovl_s16(vld1_s16(from))
#define half_ints_store(to, a) vst1q_u8((uint8_t *)(to), vreinterpretq_u8_s32(a))
#define half_ints_and vandq_s32
#define half_ints_add vaddq_s32
#define half_ints_equal(a, b) vreinterpretq_s32_u32(vceqq_s32(a, b))
#define half_ints_shift(a, bits) vshlq_s32(a, vdupq_n_s32(-(bits)))
#define half_ints_round vcvtnq_s32_f32
#define half_ints_total vaddvq_s32

NF_INLINE HalfInts half_ints_add_products(HalfInts sums, HalfShorts a, HalfShorts b) {
    return vaddq_s32(sums, vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b)));
}

NF_INLINE int half_ints_bits(HalfInts mask) {
    static const int32_t bits[4] = {1, 2, 4, 8};
    return vaddvq_s32(vandq_s32(mask, vld1q_s32(bits)));
}

#define half_floats_of vdupq_n_f32
#define half_floats_load vld1q_f32
#define half_floats_store vst1q_f32
#define half_floats_from vcvtq_f32_s32
#define half_floats_add vaddq_f32
#define half_floats_subtract vsubq_f32
#define half_floats_multiply vmulq_f32
#define half_floats_divide vdivq_f32
#define half_floats_max vmaxq_f32
#define half_floats_min vminq_f32
#define half_floats_root vsqrtq_f32
