// One Jacobi step on an N x N grid, in parallel. The tuner defines these macros:
//
//   TILE_Y, TILE_X   the piece of the grid that a thread takes at a time
//   SCHEDULE         how OpenMP deals the pieces out: static or dynamic
//
// The number of threads is a knob too. The spec's "threads" passes it to OpenMP.

#define MIN(a, b) ((a) < (b) ? (a) : (b))

void stencil(double *restrict next, const double *restrict grid)
{
#pragma omp parallel for collapse(2) schedule(SCHEDULE)
    for (long top = 1; top < N - 1; top += TILE_Y) {
        for (long left = 1; left < N - 1; left += TILE_X) {
            for (long y = top; y < MIN(top + TILE_Y, N - 1); y++) {
                for (long x = left; x < MIN(left + TILE_X, N - 1); x++) {
                    long at = y * N + x;
                    next[at] = 0.25 * (grid[at - N] + grid[at - 1] + grid[at + 1] + grid[at + N]);
                }
            }
        }
    }
}
