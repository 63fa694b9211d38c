// A 2-D convolution. A block stages its part of the image in shared memory, and each thread makes
// tile_y rows of tile_x pixels, a block's width apart, so that neighbours read neighbouring words.
__constant__ float filter[TAPS * TAPS];

template <int tile_x, int tile_y>
__global__ void __launch_bounds__(BLOCK_X *BLOCK_Y)
    convolve(float *__restrict__ out, const float *__restrict__ image)
{
    constexpr int columns = BLOCK_X * tile_x + TAPS - 1;
    constexpr int rows = BLOCK_Y * tile_y + TAPS - 1;
    constexpr int pitch = columns + PAD;
    extern __shared__ float patch[];
    const int left = blockIdx.x * BLOCK_X * tile_x;
    const int top = blockIdx.y * BLOCK_Y * tile_y;

    for (int y = threadIdx.y; y < rows && top + y < HEIGHT + TAPS - 1; y += BLOCK_Y) {
        for (int x = threadIdx.x; x < columns && left + x < WIDTH + TAPS - 1; x += BLOCK_X) {
            patch[y * pitch + x] = image[(top + y) * (WIDTH + TAPS - 1) + left + x];
        }
    }
    __syncthreads();

    float sums[tile_y][tile_x] = {};
#pragma unroll UNROLL
    for (int i = 0; i < TAPS; i++) {
#pragma unroll
        for (int j = 0; j < TAPS; j++) {
            const float *corner = patch + (threadIdx.y * tile_y + i) * pitch + threadIdx.x + j;
#pragma unroll
            for (int k = 0; k < tile_y * tile_x; k++) {
                const int y = k / tile_x;
                const int x = k % tile_x;
                sums[y][x] += corner[y * pitch + x * BLOCK_X] * filter[i * TAPS + j];
            }
        }
    }
#pragma unroll
    for (int k = 0; k < tile_y * tile_x; k++) {
        const int y = top + threadIdx.y * tile_y + k / tile_x;
        const int x = left + threadIdx.x + k % tile_x * BLOCK_X;
        if (y < HEIGHT && x < WIDTH) {
            out[y * WIDTH + x] = sums[k / tile_x][k % tile_x];
        }
    }
}
