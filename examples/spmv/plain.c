// The reference.
void spmv(float *y, int rows, const int *row_start, const int *columns, const float *values,
          const float *x)
{
    for (int row = 0; row < rows; row++) {
        y[row] = 0;
        for (int at = row_start[row]; at < row_start[row + 1]; at++) {
            y[row] += values[at] * x[columns[at]];
        }
    }
}
