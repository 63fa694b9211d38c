#include "base/alloc.h"
#include "base/rng.h"
#include "daemon/tasks/shape_index.h"
#include "tests/support/suite.h"

enum {
    SHAPES = 500
};

START_TEST(no_shape_that_is_left_out_is_nearer_than_one_that_is_found)
{
    static const char *const names[] = {"K", "M", "N"};
    struct rng rng = {(uint64_t)_i};
    struct shape shapes[SHAPES] = {0};
    struct shape_index index = {0};
    for (size_t i = 0; i < SHAPES; i++) {
        for (size_t j = 0; j < (size_t)_i && j < COUNT_OF(names); j++) {
            shape_set(&shapes[i], names[j], (int64_t)rng_below(&rng, 300));
        }
        shape_index_add(&index, &shapes[i], (int64_t)i);
    }
    for (size_t i = 0; i < SHAPES; i++) {
        struct nearest_shapes nearest = {.wanted = 9};
        shape_index_search(&index, &shapes[i], 0, &nearest);
        ck_assert_uint_eq(nearest.count, 9);
        const struct nearest_shape *last = &nearest.items[8];
        size_t ahead = 0;
        for (int64_t j = 0; j < SHAPES; j++) {
            double distance = shape_distance(&shapes[i], &shapes[j]);
            ahead += distance < last->distance || (distance == last->distance && j > last->id);
        }
        ck_assert_uint_eq(ahead, 8);
    }
    shape_index_clear(&index);
    for (size_t i = 0; i < SHAPES; i++) {
        shape_clear(&shapes[i]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_shape_that_is_left_out_is_nearer_than_one_that_is_found, 0, 4);
}
