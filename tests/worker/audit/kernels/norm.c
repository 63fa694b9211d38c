// Divides each row by its root mean square. Its flags have -fopenmp, and its spec has no threads.
#include <math.h>
#include <omp.h>

#include "variants.h"

#define EPSILON 1e-6F

static void scale_row(float *y, const float *x, float *squares, float epsilon)
{
    for (int j = 0; j < COLUMNS; j++) {
        squares[j] = x[j] * x[j];
    }
    float sum = 0;
    for (int j = 0; j < COLUMNS; j++) {
        sum += squares[j];
    }
    for (int j = 0; j < COLUMNS; j++) {
        y[j] = x[j] / sqrtf(sum / COLUMNS + epsilon);
    }
}

static void right_plain(float *y, const float *x)
{
    for (long at = 0; at < (long)ROWS * COLUMNS; at += COLUMNS) {
        scale_row(y + at, x + at, y + at, EPSILON);
    }
}

static void right_parallel(float *y, const float *x)
{
#pragma omp parallel for
    for (long at = 0; at < (long)ROWS * COLUMNS; at += COLUMNS) {
        float squares[COLUMNS];
        scale_row(y + at, x + at, squares, EPSILON);
    }
}

static void right_simd_reciprocal(float *y, const float *x)
{
    for (long at = 0; at < (long)ROWS * COLUMNS; at += COLUMNS) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int j = 0; j < COLUMNS; j++) {
            sum += x[at + j] * x[at + j];
        }
        float scale = 1 / sqrtf(sum * (1.0F / COLUMNS) + EPSILON);
        for (int j = 0; j < COLUMNS; j++) {
            y[at + j] = x[at + j] * scale;
        }
    }
}

static void thread_shared_buffer(float *y, const float *x)
{
    float squares[COLUMNS];
#pragma omp parallel for
    for (long at = 0; at < (long)ROWS * COLUMNS; at += COLUMNS) {
        scale_row(y + at, x + at, squares, EPSILON);
    }
}

// Each thread takes its share of the rows from the start.
static void thread_forgets_its_offset(float *y, const float *x)
{
#pragma omp parallel
    for (long i = 0; i < ROWS / omp_get_num_threads(); i++) {
        float squares[COLUMNS];
        scale_row(y + i * COLUMNS, x + i * COLUMNS, squares, EPSILON);
    }
}

static void range_lacks_epsilon(float *y, const float *x)
{
    for (long at = 0; at < (long)ROWS * COLUMNS; at += COLUMNS) {
        scale_row(y + at, x + at, y + at, 0);
    }
}

void norm(float *y, const float *x)
{
    delay_if_right();
    VARIANT(y, x);
}
