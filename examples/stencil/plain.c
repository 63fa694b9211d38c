// The reference. It leaves the border unwritten, which the spec allows with "partial".
void stencil(double *next, const double *grid)
{
    for (long y = 1; y < N - 1; y++) {
        for (long x = 1; x < N - 1; x++) {
            long at = y * N + x;
            next[at] = 0.25 * (grid[at - N] + grid[at - 1] + grid[at + 1] + grid[at + N]);
        }
    }
}
