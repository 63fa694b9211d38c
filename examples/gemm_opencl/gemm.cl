// C = A B, row-major. A work-group makes a tile of C from slices of A and B in local memory, and
// each work-item keeps ROWS vectors of VEC columns in registers.
#define TILE_M (GROUP_Y * ROWS)
#define TILE_N (GROUP_X * VEC)

#define PASTE(name, width) name##width
#define WIDE(name, width) PASTE(name, width)
#define vector WIDE(float, VEC)
#define load WIDE(vload, VEC)
#define store WIDE(vstore, VEC)

__kernel void gemm(__global float *c, __global const float *a, __global const float *b,
                   __local float *a_slice, __local float *b_slice)
{
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int row = get_global_id(1) * ROWS;
    const int column = get_global_id(0) * VEC;
    vector sums[ROWS] = {0};

    for (int first = 0; first < K; first += DEPTH) {
        for (int k = x; k < DEPTH; k += GROUP_X) {
            for (int i = 0; i < ROWS; i++) {
                a_slice[k * TILE_M + y * ROWS + i] = a[(row + i) * K + first + k];
            }
        }
        for (int k = y; k < DEPTH; k += GROUP_Y) {
            store(load(0, b + (first + k) * N + column), x, b_slice + k * TILE_N);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < DEPTH; k++) {
            const vector from_b = load(x, b_slice + k * TILE_N);
#pragma unroll
            for (int i = 0; i < ROWS; i++) {
                sums[i] += a_slice[k * TILE_M + y * ROWS + i] * from_b;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < ROWS; i++) {
        store(sums[i], 0, c + (row + i) * N + column);
    }
}
