// Spaces that are too large, too sparse or too rigid to treat by brute force.
#include "space/walk/walker.h"
#include "tests/space/spaces.h"

// Knobs k0, k1... with equal values. In `constraint`, @ stands for `term` joined over all knobs by
// `joint`; a term is a format of the knob's number, which it may use twice.
static struct space *make_wide(int count, const char *values, const char *term, const char *joint,
                               const char *constraint)
{
    struct text spec = {0};
    text_add(&spec, "{'knobs': {");
    for (int i = 0; i < count; i++) {
        text_format(&spec, "%s'k%d': '%s'", i ? ", " : "", i, values);
    }
    text_add(&spec, "}, 'constraints': [");
    for (; *constraint; constraint++) {
        for (int i = 0; *constraint == '@' && i < count; i++) {
            text_add(&spec, i ? joint : "");
            text_format(&spec, term, i, i);
        }
        text_add_bytes(&spec, constraint, *constraint != '@');
    }
    text_add(&spec, "]}");
    return make_space(until_test_ends(text_take(&spec)), NULL);
}

// Samples and moves, and frees the space.
static void assert_walkable(struct space *space)
{
    struct walker *walker = walker_new(space);
    uint32_t *from = until_test_ends(space_config_new(space));
    uint32_t *to = until_test_ends(space_config_new(space));
    struct rng rng = {3};
    for (int i = 0; i < 20; i++) {
        ck_assert(walker_sample(walker, &rng, from) && space_allows(space, from));
        ck_assert(walker_move(walker, &rng, from, to) && space_allows(space, to));
        ck_assert_mem_ne(from, to, space_config_size(space));
        ck_assert(walker_next(walker, to) && space_allows(space, to));
    }
    walker_free(walker);
    space_free(space);
}

static void assert_count(const struct space *space, const char *expected)
{
    struct walker *walker = walker_new(space);
    ck_assert(walker_count(walker, EFFORT_SOME).exact);
    ck_assert_str_eq(until_test_ends(walker_count_text(walker)), expected);
    walker_free(walker);
}

START_TEST(counts_sums_and_products_of_many_knobs)
{
    struct space *space = make_wide(15, "range(10)", "k%d", " + ", "'@ == 9'");
    assert_count(space, "817190"); // 23 choose 9.
    assert_walkable(space);
    space = make_wide(15, "[2**i for i in range(10)]", "k%d", " * ", "'@ <= 512'");
    assert_count(space, "1307504"); // 24 choose 9.
    assert_walkable(space);
}
END_TEST

START_TEST(counts_a_sum_whose_knobs_come_in_another_order)
{
    struct space *space = make_wide(16, "range(10)", "k%d", " + ", "'k15 * k14 < 99', '@ < 68'");
    struct walker *walker = walker_new(space);
    ck_assert(walker_size(walker).exact);
    walker_free(walker);
    assert_walkable(space);
}
END_TEST

START_TEST(remembers_only_the_remainder_of_a_subtotal)
{
    struct space *space = make_wide(8, "range(100)", "k%d * 101 ** %d", " + ", "'(@) % 50 == 1'");
    assert_count(space, "200000000000000");
    assert_walkable(space);
}
END_TEST

START_TEST(counts_on_when_memory_runs_short)
{
    struct space *space = make_wide(5, "range(10)", "k%d * 10 ** %d", " + ", "'(@) & 1'");
    struct walker *walker = walker_new(space);
    struct budget budget = {.steps = UINT32_MAX, .bytes = 20000};
    double count;
    struct graph *graph = graph_explore(&walker->groups[0].narrowing, budget, &count);
    ck_assert(graph);
    ck_assert_double_eq(count, 50000);
    graph_free(graph);
    walker_free(walker);
    space_free(space);
}
END_TEST

START_TEST(counts_long_ranges_under_a_cap_on_their_product)
{
    const int64_t cap = 72000;
    int64_t count = 0;
    for (int64_t a = 1; a <= 500; a++) {
        for (int64_t b = 1; b <= 500; b++) {
            for (int64_t c = 1; c <= 500 && a * b * c < cap + _i; c++) {
                count++;
            }
        }
    }
    const char *constraint = _i ? "'@ <= 72000'" : "'@ < 72000'";
    struct space *space = make_wide(3, "range(1, 501)", "k%d", " * ", constraint);
    assert_count(space, until_test_ends(xformat("%lld", (long long)count)));
    assert_walkable(space);
}
END_TEST

START_TEST(counts_every_digit_beyond_a_double)
{
    struct space *space = make_wide(30, "range(10)", "k%d", " + ", "'@ != 1'");
    assert_count(space, "999999999999999999999999999970");
    space_free(space);
}
END_TEST

START_TEST(moves_where_no_single_knob_can)
{
    struct space *space = make_wide(12, "range(50)", "k%d", " == ", "'@'");
    assert_count(space, "50");
    assert_walkable(space);
}
END_TEST

START_TEST(prunes_long_ranges_by_their_bounds)
{
    struct space *space = make_wide(3, "range(1, 100001)", "k%d", " + ", "'@ <= 1000'");
    assert_count(space, "166167000"); // 1000 choose 3.
    assert_walkable(space);
}
END_TEST

START_TEST(estimates_what_it_cannot_count)
{
    const char *constraint = _i ? "'(@) // 3 % 5000 == 1'" : "'(@) // 3 % 4 == 1'";
    struct space *space = make_wide(8, "range(100)", "k%d * 101 ** %d", " + ", constraint);
    struct walker *walker = walker_new(space);
    struct space_size size = walker_count(walker, _i ? EFFORT_SOME : EFFORT_LITTLE);
    ck_assert(!size.exact);
    ck_assert_double_eq_tol(size.count / (_i ? 2e12 : 2.5e15), 1, _i ? 0.4 : 0.1);
    walker_free(walker);
    assert_walkable(space);
}
END_TEST

START_TEST(walks_a_knob_too_large_to_scan)
{
    assert_walkable(make_space("{'knobs': {'O': {'reorder': 'range(12)'}, 'V': [1, 2]},"
                               " 'constraints': ['O.index(0) < O.index(5) or V == 2']}",
                               NULL));
}
END_TEST

START_TEST(a_guard_keeps_an_overflow_out_of_reach)
{
    struct space *space = make_space("{'knobs': {'A': [1, 70], 'B': [2, 3]},"
                                     " 'constraints': ['B ** A > 0', 'A * B < 100']}",
                                     NULL);
    struct error err;
    assert_ok(space_default(space, (uint32_t[2]){0}, &err), err);
    assert_count(space, "2");
    space_free(space);
}
END_TEST

START_TEST(an_empty_space_names_only_the_constraints_that_clash)
{
    const char *message = space_error("{'knobs': {'A': [1, 2, 4], 'B': [1, 2, 4], 'C': [0, 1]},"
                                      " 'constraints': ['A * B >= 8', 'C < A', 'A + B < 6']}");
    assert_contains(message, "constraints[0]: A * B >= 8  (A * B is 1 to 16)");
    assert_contains(message, "constraints[2]: A + B < 6");
    assert_lacks(message, "C < A");
}
END_TEST

START_TEST(a_restricted_space_has_just_the_listed_configurations)
{
    struct space *space = make_wide(3, "range(40)", "", "", "");
    uint32_t rows[31][3] = {0};
    for (uint32_t i = 0; i < 30; i++) {
        memcpy(rows[i], (uint32_t[]){i * 7 % 40, i, 39 - i}, sizeof *rows);
    }
    memcpy(rows[30], rows[4], sizeof *rows);
    space_restrict(space, *rows, COUNT_OF(rows));
    assert_count(space, "30");
    ck_assert(!space_allows(space, (uint32_t[]){0, 0, 0}));
    assert_walkable(space);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, counts_sums_and_products_of_many_knobs);
    tcase_add_test(tests, counts_a_sum_whose_knobs_come_in_another_order);
    tcase_add_test(tests, remembers_only_the_remainder_of_a_subtotal);
    tcase_add_test(tests, counts_on_when_memory_runs_short);
    tcase_add_loop_test(tests, counts_long_ranges_under_a_cap_on_their_product, 0, 2);
    tcase_add_test(tests, counts_every_digit_beyond_a_double);
    tcase_add_test(tests, moves_where_no_single_knob_can);
    tcase_add_test(tests, prunes_long_ranges_by_their_bounds);
    tcase_add_loop_test(tests, estimates_what_it_cannot_count, 0, 2);
    tcase_add_test(tests, walks_a_knob_too_large_to_scan);
    tcase_add_test(tests, a_guard_keeps_an_overflow_out_of_reach);
    tcase_add_test(tests, an_empty_space_names_only_the_constraints_that_clash);
    tcase_add_test(tests, a_restricted_space_has_just_the_listed_configurations);
}
