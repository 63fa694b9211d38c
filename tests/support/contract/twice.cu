static_assert(CASE != 3, "this case does not build");

__global__ void twice(float *out, const float *in, int salt)
{
    const long i = blockIdx.x * blockDim.x + threadIdx.x;
    while (salt == 7 && *(const volatile float *)in < 1e9f) {
    }
    out[salt == 5 ? i << 40 : i] = salt == 1 && i == 99 ? 7 : 2 * in[i];
}
