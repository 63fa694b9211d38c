#include <math.h>

#include "base/rng.h"
#include "results/lookup/neighbours.h"
#include "tests/support/suite.h"

static struct shape random_shape(struct rng *rng)
{
    struct shape shape = {0};
    shape_set(&shape, "M", 1 + (int64_t)rng_below(rng, 12));
    shape_set(&shape, "N", 1 + (int64_t)rng_below(rng, 4000));
    return shape;
}

static double distance(const struct shape *shape, const char *json)
{
    struct shape other = {0};
    ck_assert(shape_from_json(&other, json, &(struct error){0}) && other.count == 2);
    double sum = 0;
    for (size_t i = 0; i < 2; i++) {
        sum += pow(log2((double)shape->variables[i].value / (double)other.variables[i].value), 2);
    }
    shape_clear(&other);
    return sum;
}

START_TEST(gives_each_comparable_shape_once_nearest_first)
{
    struct rng rng = {_i};
    struct strings shapes = {0};
    strings_add(&shapes, "{}");
    strings_add(&shapes, "{\"M\":1}");
    strings_add(&shapes, "{\"M\":1,\"N\":1,\"O\":1}");
    strings_add(&shapes, "{\"M\":1,\"NN\":1}");
    size_t comparable = 20 * (size_t)_i;
    for (size_t i = 0; i < comparable; i++) {
        struct shape shape = random_shape(&rng);
        strings_add_owned(&shapes, shape_json(&shape));
        shape_clear(&shape);
    }
    struct neighbours *neighbours = neighbours_new(&shapes);
    struct shape asked = random_shape(&rng);
    struct nearest_shape cursor = {0};
    size_t count = 0;
    double last = 0;
    for (const char *next; (next = neighbours_next(neighbours, &asked, &cursor)); count++) {
        ck_assert_double_ge(distance(&asked, next), last - 1e-9);
        last = distance(&asked, next);
    }
    ck_assert_uint_eq(count, comparable);
    shape_clear(&asked);
    neighbours_free(neighbours);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, gives_each_comparable_shape_once_nearest_first, 0, 10);
}
