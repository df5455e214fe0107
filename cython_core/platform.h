/* What differs between compilers and systems: bit tricks, atomics, the clock and the processor's features. */
#ifndef NINEFOLD_PLATFORM_H
#define NINEFOLD_PLATFORM_H

#include <stddef.h>
#include <stdint.h>

#if defined(__AVX2__)
#include <immintrin.h>
#endif

#if defined(_MSC_VER)

#include <intrin.h>

/* As -ffp-contract=off. Before Visual Studio 2022, /fp:precise may fuse a product and a sum. */
#pragma fp_contract(off)

static inline int nf_lowest(uint64_t bits) { unsigned long at; _BitScanForward64(&at, bits); return (int)at; }
static inline uint64_t nf_high_product(uint64_t a, uint64_t b) { return __umulh(a, b); }
static inline uint64_t nf_fetch_add(uint64_t *to, uint64_t n) {
    return (uint64_t)_InterlockedExchangeAdd64((volatile __int64 *)to, (__int64)n);
}
static inline uint64_t nf_load(const uint64_t *from) { return *(const volatile uint64_t *)from; }
static inline void nf_store(uint64_t *to, uint64_t value) { *(volatile uint64_t *)to = value; }
static inline int nf_compare_and_swap(uint64_t *to, uint64_t expected, uint64_t value) {
    return (uint64_t)_InterlockedCompareExchange64((volatile __int64 *)to, (__int64)value, (__int64)expected) == expected;
}
#if defined(_M_ARM64)
static inline uint64_t nf_load_acquire(const uint64_t *from) { return __ldar64((volatile unsigned __int64 *)from); }
static inline void nf_store_release(uint64_t *to, uint64_t value) { __stlr64((volatile unsigned __int64 *)to, value); }
static inline void nf_prefetch(const void *address) { __prefetch(address); }
#else /* there, volatile means as much */
#define nf_load_acquire nf_load
#define nf_store_release nf_store
static inline void nf_prefetch(const void *address) { _mm_prefetch((const char *)address, _MM_HINT_T0); }
#endif
static inline int nf_load_flag(const unsigned char *from) { return *(const volatile unsigned char *)from; }

#else

static inline int nf_lowest(uint64_t bits) { return __builtin_ctzll(bits); }
static inline uint64_t nf_high_product(uint64_t a, uint64_t b) { return (uint64_t)((unsigned __int128)a * b >> 64); }
static inline uint64_t nf_fetch_add(uint64_t *to, uint64_t n) { return __atomic_fetch_add(to, n, __ATOMIC_RELAXED); }
static inline uint64_t nf_load(const uint64_t *from) { return __atomic_load_n(from, __ATOMIC_RELAXED); }
static inline void nf_store(uint64_t *to, uint64_t value) { __atomic_store_n(to, value, __ATOMIC_RELAXED); }
static inline int nf_compare_and_swap(uint64_t *to, uint64_t expected, uint64_t value) {
    return __atomic_compare_exchange_n(to, &expected, value, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}
static inline uint64_t nf_load_acquire(const uint64_t *from) { return __atomic_load_n(from, __ATOMIC_ACQUIRE); }
static inline void nf_store_release(uint64_t *to, uint64_t value) { __atomic_store_n(to, value, __ATOMIC_RELEASE); }
static inline int nf_load_flag(const unsigned char *from) { return __atomic_load_n(from, __ATOMIC_RELAXED); }
/* Without the empty statement, gcc drops a call to a function that does nothing but prefetch. */
static inline void nf_prefetch(const void *address) { __builtin_prefetch(address); __asm__ volatile(""); }

#endif

static inline int nf_popcount(uint64_t bits) {
#if defined(__AVX2__)
    return (int)_mm_popcnt_u64(bits);
#elif defined(__aarch64__)
    return __builtin_popcountll(bits);
#else
    bits -= bits >> 1 & 0x5555555555555555ULL;
    bits = (bits & 0x3333333333333333ULL) + (bits >> 2 & 0x3333333333333333ULL);
    return (int)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56);
#endif
}

/* The position of the set bit that has n set bits below it. Not by pdep, which takes AMD's Zen 1 and 2 40 cycles. */
static inline int nf_nth_bit(uint64_t bits, int n) {
    while (n--) bits &= bits - 1;
    return nf_lowest(bits);
}

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#define nf_yield SwitchToThread
static inline double nf_now(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}
#else
#include <sched.h>
#include <time.h>
#define nf_yield sched_yield
static inline double nf_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}
#endif

#if defined(__linux__)
#include <sys/mman.h>
static inline void nf_prefer_huge_pages(void *start, size_t size) { (void)madvise(start, size, MADV_HUGEPAGE); }
#else
static inline void nf_prefer_huge_pages(void *start, size_t size) { (void)start, (void)size; }
#endif

static inline int nf_has_avx2(void) {
#if defined(_MSC_VER) && defined(_M_X64)
    int basic[4], extended[4];
    __cpuid(basic, 0);
    if (basic[0] < 7) return 0;
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    /* The system saves the vector registers, and the processor has BMI1, AVX2 and BMI2. */
    return (basic[2] >> 27 & 1) && (_xgetbv(0) & 6) == 6 && (extended[1] & 0x128) == 0x128;
#elif defined(__x86_64__)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
#else
    return 0;
#endif
}

static inline int nf_has_avx512(void) {
#if defined(__x86_64__) && defined(__linux__)
    return nf_has_avx2() && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")
        && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vnni");
#else
    return 0; /* setup.py makes no such build */
#endif
}

#endif
