"""The modules of the grids again, compiled for AVX-512 with VNNI. Import them through `cython_core.load`."""
