// Binary search of a sorted table, for GROUP keys at a time. The last LINEAR entries are counted.
#include "branch.h"

void search(int *ranks, const int *keys, const int *table)
{
    for (int i = 0; i < N; i += GROUP) {
        int low[GROUP] = {0};
        for (int half = SIZE / 2; half >= LINEAR; half /= 2) {
            for (int g = 0; g < GROUP; g++) {
                int is_above = table[low[g] + half - 1] < keys[i + g];
                if (BRANCHLESS) {
                    low[g] += -is_above & half;
                } else if (is_above) {
                    STAY_A_BRANCH();
                    low[g] += half;
                }
            }
        }
        for (int g = 0; g < GROUP; g++) {
            int rank = low[g];
            for (int j = 0; j < LINEAR; j++) {
                rank += table[low[g] + j] < keys[i + g];
            }
            ranks[i + g] = rank;
        }
    }
}
