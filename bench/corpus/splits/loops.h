// Loops whose extents and order are knobs: i, j and k, whole or split in two, and a window r, s.
#pragma once

#define JOIN(a, b) JOIN_WORDS(a, b)
#define JOIN_WORDS(a, b) a##b
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the variable.
#define LOOP(axis) for (long axis = 0; axis < JOIN(EXTENT_, axis); axis++)
#define LOOPS_2(order) \
    LOOP(order##_0)    \
        LOOP(order##_1)
#define LOOPS_3(order) \
    LOOPS_2(order)     \
        LOOP(order##_2)
#define LOOPS_4(order) \
    LOOPS_3(order)     \
        LOOP(order##_3)

#define SIMD_LOOP(axis) _Pragma("omp simd") LOOP(axis)
#define UNROLLED_LOOP(axis) _Pragma("GCC unroll 64") LOOP(axis)

#define EXTENT_i0 SPLIT_I_0
#define EXTENT_i1 SPLIT_I_1
#define EXTENT_j0 SPLIT_J_0
#define EXTENT_j1 SPLIT_J_1
#define EXTENT_k0 SPLIT_K_0
#define EXTENT_k1 SPLIT_K_1
#define EXTENT_i I
#define EXTENT_j J
#define EXTENT_k K
#define EXTENT_r R
#define EXTENT_s R

// Where the two parts of a split loop have got to.
#define AT(axis) (axis##0 * EXTENT_##axis##1 + axis##1)
