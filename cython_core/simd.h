/* The vector layer: 256 bits worked on at once, as 16 `Shorts`, 8 `Ints` or 8 `Floats`.
 *
 * AVX2 holds a vector in one register. SSE2, NEON and the scalar form hold it in two halves, which simd/halves.h puts
 * together. All four give the same bits, and simd/scalar.h says in plain C what those are. NF_SCALAR forces that form.
 * A `Wide` vector has 512 bits: one register in AVX-512, and elsewhere two vectors. simd.pxd lists the operations. */
#ifndef NINEFOLD_SIMD_H
#define NINEFOLD_SIMD_H

#include <stdint.h>
#include <string.h>

#if defined(_MSC_VER)
#define NF_INLINE static __forceinline
#else
#define NF_INLINE static inline __attribute__((always_inline))
#endif

/* Two neighbouring shorts as one number. */
NF_INLINE int32_t nf_pair(const int16_t *from) { int32_t pair; memcpy(&pair, from, sizeof pair); return pair; }

#if defined(__AVX2__) && !defined(NF_SCALAR)
#include "simd/avx2.h"
#else
#if (defined(__SSE2__) || defined(_M_X64)) && !defined(NF_SCALAR)
#include "simd/sse2.h"
#elif (defined(__aarch64__) || defined(_M_ARM64)) && !defined(NF_SCALAR)
#include "simd/neon.h"
#else
#include "simd/scalar.h"
#endif
#include "simd/halves.h"
#endif

#if defined(__AVX512VNNI__) && !defined(NF_SCALAR)
#undef NF_VECTORS
#include "simd/avx512.h"
#else
#include "simd/wide.h"
#endif

#endif
