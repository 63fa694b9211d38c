// Compares a buffer with what it should hold, on the device, and marks it suspect unless it is sure
// that they agree. The same text serves as OpenCL C and as CUDA.
#ifdef __CUDACC__
typedef unsigned long long word;
#define KERNEL extern "C" __global__
#define FUNCTION __device__
#define GLOBAL
#define INDEX (((word)blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x)
#define as_float __uint_as_float
#define as_double __longlong_as_double
#define HAS_DOUBLE
#else
typedef ulong word;
#define KERNEL __kernel
#define FUNCTION
#define GLOBAL __global
#define INDEX ((word)get_global_id(1) * get_global_size(0) + get_global_id(0))
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define HAS_DOUBLE
#endif
#endif

// False for an infinity or a NaN on either side.
#define IS_NEAR(got, expected) (fabs((got) - (expected)) < rtol * fabs(expected) + atol)

// A float, a half or a bfloat16, from the low end of `bits`.
FUNCTION float widen(unsigned bits, int fraction_bits)
{
    if (fraction_bits != 10) {
        return as_float(fraction_bits == 7 ? bits << 16 : bits);
    }
    unsigned magnitude = bits & 0x7fff;
    float size = magnitude < 0x400    ? (float)magnitude / 16777216.0f
                 : magnitude < 0x7c00 ? as_float((magnitude << 13) + 0x38000000u)
                                      : as_float(0x7f800000u);
    return bits & 0x8000 ? -size : size;
}

FUNCTION bool is_near(word got, word expected, int fraction_bits, float rtol, float atol)
{
    if (fraction_bits == 52) {
#ifdef HAS_DOUBLE
        return IS_NEAR(as_double(got), as_double(expected));
#else
        return false;
#endif
    }
    return IS_NEAR(widen((unsigned)got, fraction_bits), widen((unsigned)expected, fraction_bits));
}

KERNEL void screen(GLOBAL const word *got, GLOBAL const word *expected, GLOBAL int *suspects,
                   word words, word real_bytes, int fraction_bits, float rtol, float atol, int slot)
{
    word index = INDEX;
    if (index >= words || got[index] == expected[index]) {
        return;
    }
    int width = fraction_bits == 52 ? 64 : fraction_bits == 23 ? 32 : 16;
    word mask = ~(word)0 >> (64 - width);
    for (int shift = 0; shift < 64; shift += width) {
        word one = got[index] >> shift & mask;
        word other = expected[index] >> shift & mask;
        bool is_real = index * 8 + shift / 8 < real_bytes;
        if (one != other && !(is_real && is_near(one, other, fraction_bits, rtol, atol))) {
            suspects[slot] = 1;
        }
    }
}

// A chain of steps for one thread, whose time shows how fast the device's clock runs.
KERNEL void spin(GLOBAL int *suspects, unsigned steps)
{
    unsigned state = steps;
    for (unsigned i = 0; i < steps; i++) {
        state = state * state + i;
    }
    if (steps % 2 && state == 0) { // The steps are even, which the compiler does not know.
        suspects[0] = 1;
    }
}

#ifdef __CUDACC__
// Holds up the stream until the host has queued what is to be timed, or for a fraction of a second.
KERNEL void hold(const volatile unsigned *released, unsigned ticket)
{
    const long long start = clock64();
    while (*released != ticket && clock64() - start < 1 << 28) {
    }
}
#endif
