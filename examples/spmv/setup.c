// Random numbers make no valid matrix, so this lays out its structure. It runs once, with the
// kernel's arguments, after the tuner has filled them: `values` and `x` stay as they are.

enum {
    BAND = 4096, // How far from the diagonal an entry can be.
};

// Not rand(): every worker has to get the same matrix.
static unsigned next_random(unsigned *state)
{
    *state = *state * 1664525 + 1013904223;
    return *state >> 8;
}

void setup(float *y, int rows, int *row_start, int *columns, float *values, float *x)
{
    (void)y, (void)values, (void)x;
    unsigned state = 1;

    // Rows are of uneven length: each start lies somewhere in its own even share of the entries.
    row_start[0] = 0;
    for (long row = 1; row < rows; row++) {
        row_start[row] = row * ENTRIES / rows + next_random(&state) % (ENTRIES / rows);
    }
    row_start[rows] = ENTRIES;

    for (int row = 0; row < rows; row++) {
        for (int at = row_start[row]; at < row_start[row + 1]; at++) {
            columns[at] = (row + next_random(&state) % BAND) % rows;
        }
    }
}
