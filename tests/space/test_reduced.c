// Which reduced problem is chosen, given an analysis that estimates the work.
#include "space/spec/reduced.h"
#include "tests/space/specs.h"

// Each of `steps` passes over n x m doubles.
static struct loaded stencil(const char *shape, const char *keys)
{
    return loaded_from(until_test_ends(xformat(
        "'source': 'k.c', 'shape': {%s}, %s 'args': [{'name': 'steps', 'type': 'int', 'value': "
        "'steps'}, {'name': 'n', 'type': 'int', 'value': 'n'}, {'name': 'm', 'type': 'int', "
        "'value': 'm'}, {'name': 'a', 'type': 'double', 'size': 'n * m', 'role': 'inout'}], "
        "'schedule': {'version': '1', 'source': 'k.c', 'analyses': [{'macros': {}, 'repeats': "
        "['steps'], 'operations': '5.0 * steps * n * m', 'footprint': '8 * n * m'}]}",
        shape, keys)));
}

static const struct {
    const char *shape;
    const char *keys;
    const char *reduced;
} cases[] = {
    {"'steps': 100, 'n': 1000, 'm': 1000", "", ""},
    {"'steps': 1024, 'n': 1000, 'm': 1000", "", "m=1000,n=1000,steps=160"},
    {"'steps': 1024, 'n': 8192, 'm': 2048", "", "m=1024,n=4608,steps=32"},
    {"'steps': 1024, 'n': 1000, 'm': 1000", "'constraints': ['steps % 128 == 0'],",
     "m=1000,n=1000,steps=128"},
    {"'steps': 1024, 'n': 1000, 'm': 1000", "'constraints': ['steps == 1024', 'n == m == 1000'],",
     ""},
};

START_TEST(repeats_shrink_first_and_sizes_keep_their_proportions)
{
    struct loaded loaded = stencil(cases[_i].shape, cases[_i].keys);
    struct reduction reduction =
        reduction_choose(loaded.spec, &loaded.manifest, &loaded.problem->shape);
    ck_assert_str_eq(until_test_ends(shape_text(&reduction.shape)), cases[_i].reduced);
    shape_clear(&reduction.shape);
    loaded_clear(&loaded);
}
END_TEST

START_TEST(the_timeout_grows_with_the_work_unless_it_is_stated)
{
    const char *shape = "'steps': 1000, 'n': 1000, 'm': 1000";
    struct loaded unstated = stencil(shape, "");
    ck_assert_double_eq_tol(unstated.problem->workload.timeout_s, 100, 1.5);
    struct loaded stated = stencil(shape, "'timeout': 3,");
    ck_assert_double_eq(stated.problem->workload.timeout_s, 3);
    loaded_clear(&unstated);
    loaded_clear(&stated);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, repeats_shrink_first_and_sizes_keep_their_proportions, 0,
                        COUNT_OF(cases));
    tcase_add_test(tests, the_timeout_grows_with_the_work_unless_it_is_stated);
}
