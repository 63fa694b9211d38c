// Keeps the values below a limit, in order, and pads them with zeros.
#include <string.h>

#include "branch.h"

void filter(int *kept, const int *values, const int *limit)
{
    enum {
        unroll = UNROLL
    };
    const int below = *limit;
    int count = 0;
#pragma GCC unroll unroll
    for (int i = 0; i < N; i++) {
        int value = values[i];
        if (BRANCHLESS) {
            kept[count] = value;
            count += value < below;
        } else if (value < below) {
            STAY_A_BRANCH();
            kept[count++] = value;
        }
    }
    memset(kept + count, 0, (N - count) * sizeof *kept);
}
