// The reference, for one thread.
__global__ void sum(float *total, const float *x, int n)
{
    double own = 0;
    for (int i = 0; i < n; i++) {
        own += x[i];
    }
    *total = (float)own;
}
