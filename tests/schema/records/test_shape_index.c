#include <math.h>

#include "base/alloc.h"
#include "base/rng.h"
#include "schema/records/shape_index.h"
#include "tests/support/suite.h"

enum {
    SHAPES = 500
};

static double shape_distance(const struct shape *a, const struct shape *b)
{
    double sum = 0;
    for (size_t i = 0; i < a->count; i++) {
        double gap = shape_log_size(a->variables[i].value) - shape_log_size(b->variables[i].value);
        sum += gap * gap;
    }
    return sqrt(sum);
}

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
        if (i % 100 == 50) { // Later shapes join an index that has been searched.
            shape_index_search(&index, &shapes[i], 0, &(struct nearest_shapes){.wanted = 1});
        }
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

START_TEST(a_doubling_is_one_and_so_is_a_variable_that_is_not_shared)
{
    static const char *const asked[] = {"M=64,N=32", "M=8,N=2", "M=8", "K=7,M=8,N=2"};
    static const double distances[] = {5, 0, 1, 1};
    struct shape shape = {0};
    struct shape_index index = {0};
    struct nearest_shapes nearest = {.wanted = 1};
    ck_assert(shape_parse(&shape, "M=8,N=2", &(struct error){0}));
    shape_index_add(&index, &shape, 1);
    shape_clear(&shape);
    ck_assert(shape_parse(&shape, asked[_i], &(struct error){0}));
    shape_index_search(&index, &shape, 0, &nearest);
    ck_assert_double_eq_tol(nearest.items[0].distance, distances[_i], 1e-9);
    shape_clear(&shape);
    shape_index_clear(&index);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_doubling_is_one_and_so_is_a_variable_that_is_not_shared, 0, 4);
    tcase_add_loop_test(tests, no_shape_that_is_left_out_is_nearer_than_one_that_is_found, 0, 4);
}
