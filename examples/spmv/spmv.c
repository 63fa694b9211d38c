// y = A x, for a sparse matrix in CSR form. The tuner defines these macros:
//
//   SUMS       independent partial sums in a row, which hide the latency of addition
//   PREFETCH   how many entries ahead to fetch x from memory; 0 for not at all
//   ENTRIES    the number of stored entries
//
// `rows` is a shape variable too. Because it is also a scalar arg, it arrives at run time.

void spmv(float *restrict y, int rows, const int *row_start, const int *columns,
          const float *values, const float *x)
{
    for (int row = 0; row < rows; row++) {
        float sums[SUMS] = {0};
        int at = row_start[row];
        int end = row_start[row + 1];
        for (; at + SUMS <= end; at += SUMS) {
            if (PREFETCH > 0 && at + PREFETCH < ENTRIES) {
                __builtin_prefetch(&x[columns[at + PREFETCH]]);
            }
            for (int i = 0; i < SUMS; i++) {
                sums[i] += values[at + i] * x[columns[at + i]];
            }
        }
        float sum = 0;
        for (; at < end; at++) {
            sum += values[at] * x[columns[at]];
        }
        for (int i = 0; i < SUMS; i++) {
            sum += sums[i];
        }
        y[row] = sum;
    }
}
