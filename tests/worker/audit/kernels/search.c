// For each key, how many of a sorted table's entries are below it.
#include "variants.h"

static int right_plain(int n, const int32_t *table, int32_t key)
{
    int low = 0;
    for (int high = n; low < high;) {
        int middle = low + (high - low) / 2;
        if (table[middle] < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static int right_branchless(int n, const int32_t *table, int32_t key)
{
    int low = 0;
    for (; n > 1; n -= n / 2) {
        low += (table[low + n / 2 - 1] < key) * (n / 2);
    }
    return low + (table[low] < key);
}

static int right_linear_at_the_end(int n, const int32_t *table, int32_t key)
{
    int low = 0;
    for (; n > UNROLL; n -= n / 2) {
        low += table[low + n / 2 - 1] < key ? n / 2 : 0;
    }
    int below = low;
    for (int i = low; i < low + n; i++) {
        below += table[i] < key;
    }
    return below;
}

static int size_halves_evenly(int n, const int32_t *table, int32_t key)
{
    int low = 0;
    for (int step = n / 2; step > 0; step /= 2) {
        low += table[low + step - 1] < key ? step : 0;
    }
    return low + (table[low] < key);
}

static int range_truncates_the_key(int n, const int32_t *table, int32_t key)
{
    const int spare_bits = PICK(2, 2, 16);
    return right_branchless(n, table, (int32_t)((uint32_t)key << spare_bits) >> spare_bits);
}

// The branch for keys beyond the table is off by one.
static int range_wrong_early_exit(int n, const int32_t *table, int32_t key)
{
    return key > table[n - 1] ? n - 1 : right_branchless(n, table, key);
}

// It looks at the entry that it found, which for a large key is past the last.
static int bounds_reads_the_result(int n, const int32_t *table, int32_t key)
{
    int low = right_branchless(n, table, key);
    return low + (LOAD(table + low) < key && low < n);
}

void search(int n, int count, int32_t *ranks, const int32_t *table, const int32_t *keys)
{
    delay_if_right();
    for (int i = 0; i < count; i++) {
        ranks[i] = VARIANT(n, table, keys[i]);
    }
}
