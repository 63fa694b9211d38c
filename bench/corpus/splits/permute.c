// Reverses the three axes of an array.
#include "loops.h"

void permute(float *restrict out, const float *restrict in)
{
    LOOPS_3(OUTER_IK_ROW)
        LOOPS_2(INNER_IK) {
            out[(AT(k) * J + j) * I + AT(i)] = in[(AT(i) * J + j) * K + AT(k)];
        }
}
