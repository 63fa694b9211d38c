#if CASE == 3
#error "this case does not build"
#endif

__kernel void twice(__global float *out, __global const float *in, int salt)
{
    const long i = get_global_id(0);
    for (volatile int hangs = salt == 7; hangs;) {
    }
    out[salt == 5 ? i << 40 : i] = salt == 1 && i == 99 ? 7 : 2 * in[i];
}
