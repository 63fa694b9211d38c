#include <stdint.h>

void scan(int n, int64_t *sums, const int32_t *x)
{
    for (int i = 0; i < n; i++) {
        sums[i] = (i ? sums[i - 1] : 0) + x[i];
    }
}
