// Sorts each row of SIZE values: by insertion, by a network of exchanges, or by counting ranks.
static void by_insertion(int *sorted, const int *row)
{
    for (int i = 0; i < SIZE; i++) {
        int at = i;
        for (; at > 0 && sorted[at - 1] > row[i]; at--) {
            sorted[at] = sorted[at - 1];
        }
        sorted[at] = row[i];
    }
}

static void by_exchanges(int *sorted, const int *row)
{
    enum {
        unroll = UNROLL
    };
    for (int i = 0; i < SIZE; i++) {
        int carried = row[i];
#pragma GCC unroll unroll
        for (int at = 0; at < i; at++) {
            int other = sorted[at];
            sorted[at] = other < carried ? other : carried;
            carried = other < carried ? carried : other;
        }
        sorted[i] = carried;
    }
}

static void by_ranks(int *sorted, const int *row)
{
    enum {
        unroll = UNROLL
    };
    for (int i = 0; i < SIZE; i++) {
        int rank = 0;
#pragma GCC unroll unroll
        for (int j = 0; j < SIZE; j++) {
            rank += (row[j] < row[i]) | ((row[j] == row[i]) & (j < i));
        }
        sorted[rank] = row[i];
    }
}

void sorts(int *sorted, const int *rows)
{
    for (int i = 0; i < N; i += SIZE) {
        (METHOD == 0 ? by_insertion : METHOD == 1 ? by_exchanges : by_ranks)(sorted + i, rows + i);
    }
}
