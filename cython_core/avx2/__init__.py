"""The hot modules again, compiled for x86-64 with AVX2 and BMI2. Import them through `cython_core.load`."""
