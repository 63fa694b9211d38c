// Finds each key's slot in a hash table with buckets of four, or gives -1. It compares GROUP slots
// between branches.
#include "branch.h"

static int find(const int *table, int key)
{
    int bucket = 4 * (int)((unsigned)key % (SIZE / 4));
    int found = 0;
    for (int first = bucket; first < bucket + 4; first += GROUP) {
        for (int slot = first; slot < first + GROUP; slot++) {
            found |= -(table[slot] == key) & (slot + 1);
        }
        if (!BRANCHLESS && found) {
            STAY_A_BRANCH();
            break;
        }
    }
    return found - 1;
}

void probe(int *slots, const int *keys, const int *table)
{
    enum {
        unroll = UNROLL
    };
#pragma GCC unroll unroll
    for (int i = 0; i < N; i++) {
        slots[i] = find(table, keys[i]);
    }
}
