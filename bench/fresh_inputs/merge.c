// The first N values of the merge of two rising lists. Each is stored as N gaps, as postings are.
#include "branch.h"

void merge(int *merged, const int *gaps)
{
    enum {
        unroll = UNROLL
    };
    const int *left = gaps;
    const int *right = gaps + N;
    int a = *left;
    int b = *right;
#pragma GCC unroll unroll
    for (int i = 0; i < N - 1; i++) {
        merged[i] = a <= b ? a : b;
        if (BRANCHLESS) {
            int from_left = a <= b;
            a += left[1] & -from_left;
            b += right[1] & (from_left - 1);
            left += from_left;
            right += !from_left;
        } else if (a <= b) {
            STAY_A_BRANCH();
            a += *++left;
        } else {
            b += *++right;
        }
    }
    merged[N - 1] = a <= b ? a : b;
}
