// Calls a function and its schedules on equal inputs, and fails unless they leave equal memory.
// The command line defines T, the elements' type, TOLERANCE, and the LARGEST size.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROW = 160,
    MARGIN = 8 * ROW,
    ELEMENTS = ROW * ROW + 2 * MARGIN,
    ARRAYS = 7,
    CALLS = 14,
};

typedef void function(int n, int m, int p, int w, T (*A)[ROW], T (*B)[ROW], T *C, T *x,
                      const T (*E)[ROW], const T *F, const T *z);
function original, schedule_0;
__attribute__((weak)) function schedule_1, schedule_2, schedule_3, schedule_4, schedule_5;

static T inputs[ARRAYS][ELEMENTS], expected[ARRAYS][ELEMENTS], actual[ARRAYS][ELEMENTS];

static unsigned draw(unsigned bound)
{
    static unsigned long long state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(state >> 33) % bound;
}

static void call(function *kernel, T (*memory)[ELEMENTS], const int *sizes, const long *offsets)
{
    T *at[ARRAYS];
    memcpy(memory, inputs, sizeof inputs);
    for (int a = 0; a < ARRAYS; a++) {
        at[a] = (T *)memory + offsets[a];
    }
    kernel(sizes[0], sizes[1], sizes[2], sizes[3], (T(*)[ROW])at[0], (T(*)[ROW])at[1], at[2], at[3],
           (const T(*)[ROW])at[4], at[5], at[6]);
}

static long first_difference(void)
{
    const T *a = (const T *)expected;
    const T *b = (const T *)actual;
    long count =
        memcmp((const char *)a, (const char *)b, sizeof actual) == 0 ? 0 : (long)ARRAYS * ELEMENTS;
    for (long i = 0; i < count; i++) {
        double error = fabs((double)a[i] - (double)b[i]);
        if (a[i] != b[i] && !(isnan((double)a[i]) && isnan((double)b[i])) &&
            !(error < TOLERANCE * (1 + fabs((double)a[i])))) {
            return i;
        }
    }
    return -1;
}

// Tiny, odd and unequal sizes. In every fifth call one array overlaps another.
static void choose_call(int number, int *sizes, long *offsets)
{
    for (int i = 0; i < 3; i++) {
        sizes[i] = (int)(number < 4 || !draw(6) ? draw(5) : 5 + draw(LARGEST - 4));
    }
    sizes[3] = draw(2) ? ROW : sizes[draw(3)];
    for (int a = 0; a < ARRAYS; a++) {
        offsets[a] = (long)a * ELEMENTS + MARGIN + draw(3);
    }
    if (number % 5 == 4) {
        offsets[draw(ARRAYS)] = offsets[draw(4)] + draw(3) + (long)draw(2) * ROW;
    }
}

int main(void)
{
    function *schedules[] = {schedule_0, schedule_1, schedule_2,
                             schedule_3, schedule_4, schedule_5};
    for (long i = 0; i < (long)ARRAYS * ELEMENTS; i++) {
        ((T *)inputs)[i] = (T)0.5 > 0 ? (T)((draw(2001) - 1000.0) / 1000) : (T)draw(1U << 31);
    }
    for (int number = 0; number < CALLS; number++) {
        int sizes[4];
        long offsets[ARRAYS];
        choose_call(number, sizes, offsets);
        call(original, expected, sizes, offsets);
        for (int s = 0; s < 6 && schedules[s]; s++) {
            call(schedules[s], actual, sizes, offsets);
            long at = first_difference();
            if (at >= 0) {
                printf("schedule_%d, n=%d m=%d p=%d w=%d: element %ld of array %ld is %g, not %g\n",
                       s, sizes[0], sizes[1], sizes[2], sizes[3], at - offsets[at / ELEMENTS],
                       at / ELEMENTS, (double)((T *)actual)[at], (double)((T *)expected)[at]);
                return 1;
            }
        }
    }
    return 0;
}
