"""What this processor can run."""

cdef extern from "platform.h":
    bint nf_has_avx2()
    bint nf_has_avx512()


def has_avx2():
    return nf_has_avx2()


def has_avx512():
    return nf_has_avx512()
