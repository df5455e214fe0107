# The vector layer's operations (simd.h), and the networks' layers that are written over them (layers.h).
# Whole numbers wrap round unless it says otherwise. A mask has all ones or all zeros in each lane.

from libc.stdint cimport int8_t, int16_t, int32_t

cdef extern from "simd.h" nogil:
    const char* VECTORS "NF_VECTORS"  # the name of the instruction set

    ctypedef struct Shorts:
        pass
    ctypedef struct Ints:
        pass
    ctypedef struct Floats:
        pass

    Shorts shorts_of(int n)
    Shorts shorts_of_pair(const int16_t* source)  # two numbers, in turn
    Shorts shorts_load(const void* source)
    Shorts shorts_load_bytes(const int8_t* source)
    void shorts_store(void* to, Shorts a)
    Shorts shorts_and(Shorts a, Shorts b)
    Shorts shorts_or(Shorts a, Shorts b)
    Shorts shorts_without(Shorts a, Shorts b)
    Shorts shorts_add(Shorts a, Shorts b)
    Shorts shorts_add_saturated(Shorts a, Shorts b)
    Shorts shorts_subtract(Shorts a, Shorts b)
    Shorts shorts_multiply(Shorts a, Shorts b)
    Shorts shorts_high_product(Shorts a, Shorts b)  # unsigned
    Shorts shorts_scale(Shorts a, Shorts b)  # a * b >> 16, keeping the sign
    Shorts shorts_min(Shorts a, Shorts b)
    Shorts shorts_max(Shorts a, Shorts b)
    Shorts shorts_equal(Shorts a, Shorts b)
    Shorts shorts_greater(Shorts a, Shorts b)
    Shorts shorts_shift(Shorts a, int bits)  # to the right, keeping the sign
    Shorts shorts_narrow(Ints first, Ints second)  # saturated
    int shorts_bits(Shorts mask)  # a bit for each lane
    bint shorts_any(Shorts mask)

    Ints ints_of(int32_t n)
    Ints ints_load(const void* source)
    Ints ints_load_shorts(const int16_t* source)
    void ints_store(void* to, Ints a)
    void ints_store_shorts(int16_t* to, Ints a)  # saturated
    Ints ints_and(Ints a, Ints b)
    Ints ints_add(Ints a, Ints b)
    Ints ints_equal(Ints a, Ints b)
    Ints ints_shift(Ints a, int bits)
    Ints ints_add_products(Ints sums, Shorts a, Shorts b)  # each lane gains two neighbouring products
    Ints ints_round(Floats a)  # to the nearest, which must fit
    Ints ints_half_totals(Ints a, Ints b, Ints c, Ints d)  # the totals of their first halves, then of their second
    Ints ints_fold(Ints a, Ints b)  # a's halves added together, then b's
    int32_t ints_total(Ints a)
    int ints_bits(Ints mask)

    Floats floats_of(float n)
    Floats floats_load(const float* source)
    void floats_store(float* to, Floats a)
    Floats floats_from(Ints a)
    Floats floats_add(Floats a, Floats b)
    Floats floats_subtract(Floats a, Floats b)
    Floats floats_multiply(Floats a, Floats b)
    Floats floats_divide(Floats a, Floats b)
    Floats floats_max(Floats a, Floats b)
    Floats floats_min(Floats a, Floats b)
    Floats floats_root(Floats a)

cdef extern from "layers.h" nogil:
    # `length` is a multiple of 16.
    int32_t dot "nf_dot"(const int16_t* x, const int16_t* weights, int length)
    # out[i] = max(least, (dot(x, rows[i]) + biases[i]) >> shift), for a multiple of 16 rows
    void layer_by_rows "nf_layer_by_rows"(
        const int16_t* x, int length, const int16_t* rows, const int32_t* biases, int count, int shift, int least,
        int16_t* out,
    )
    # out = max(least, start + x @ weights / 2^shift), rounded and saturated, for 16 or 32 outputs and 8n inputs.
    # The weights lie as [input // 2][output][input % 2]. With few inputs this is the faster of the two.
    void layer_by_pairs "nf_layer_by_pairs"(
        const int16_t* x, int length, const int16_t* weights, const int16_t* start, int count, int shift, int least,
        int16_t* out,
    )
