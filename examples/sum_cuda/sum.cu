// A sum in two launches: each block adds up its share, and then one block adds up theirs.
#include <cub/block/block_reduce.cuh>

using reduction = cub::BlockReduce<float, BLOCK_THREADS>;

__global__ void sum_parts(float *parts, const float *x, int n)
{
    __shared__ reduction::TempStorage storage;
    float own = 0;
    for (int i = blockIdx.x * BLOCK_THREADS + threadIdx.x; i < n; i += BLOCKS * BLOCK_THREADS) {
        own += x[i];
    }
    own = reduction(storage).Sum(own);
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = own;
    }
}

__global__ void finish(float *total, const float *parts)
{
    __shared__ reduction::TempStorage storage;
    float own = 0;
    for (int i = threadIdx.x; i < BLOCKS; i += BLOCK_THREADS) {
        own += parts[i];
    }
    own = reduction(storage).Sum(own);
    if (threadIdx.x == 0) {
        *total = own;
    }
}
