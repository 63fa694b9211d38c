#include <stdint.h>

int count(const int32_t *x, int32_t threshold)
{
    int above = COLUMNS;
    for (int i = 0; i < COLUMNS; i++) {
        above -= x[i] <= threshold;
    }
    return above;
}
