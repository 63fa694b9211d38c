// Reverses the three axes of an array.
#include "loops.h"

void permute(float *restrict out, const float *restrict in)
{
    LOOPS_3(OUTER)
        LOOPS_2(INNER) {
            out[(AT(k) * J + j) * I + AT(i)] = in[(AT(i) * J + j) * K + AT(k)];
        }
}
