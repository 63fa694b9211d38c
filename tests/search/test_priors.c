// What the search makes of the device, of a start list, and of a function's loop nests.
#include "schema/records/device.h"
#include "tests/search/landscape.h"

#define SIDES "[1, 2, 3, 4, 5, 6, 7, 8, 10, 12]"
#define NEST(prefix) "'" prefix "rows': " SIDES ", '" prefix "vectors': " SIDES

START_TEST(knows_a_processor_by_its_kind)
{
    ck_assert_uint_eq(device_kind_vectors("AMD EPYC (x86_64 avx512f 235816de)").registers, 32);
    ck_assert_uint_eq(device_kind_vectors("Core(TM) i5 (x86_64 avx2 0a1b2c3d)").registers, 16);
    ck_assert_uint_eq(device_kind_vectors("Neoverse N1 (aarch64 neon 0a1b2c3d)").registers, 32);
    ck_assert_uint_eq(device_kind_vectors("NVIDIA A100 (cuda 0a1b2c3d)").registers, 0);
}
END_TEST

// The size of the first register tile that it proposes, after a slow default.
static double first_tile(const char *kind)
{
    struct space *space = space_of("'knobs': {'VEC': [4, 8, 16], " NEST("") "}");
    struct search *search = search_new(&strategy_anneal, space, 0);
    search_set_device(search, kind);
    search_tell(search, (const uint32_t[]){0, 0, 0}, OUTCOME_OK, 100);
    const uint32_t *config = ask_ready(search, space);
    ck_assert_double_eq(knob_value(space, config, 0, 0), 16);
    double tile = knob_value(space, config, 1, 0) * knob_value(space, config, 2, 0);
    search_free(search);
    space_free(space);
    return tile;
}

START_TEST(sizes_a_register_tile_by_the_processors_registers)
{
    double narrow = first_tile("A (x86_64 avx2 0)");
    double wide = first_tile("B (x86_64 avx512f 0)");
    ck_assert_double_lt(narrow, wide);
    ck_assert_double_le(wide, 32);
}
END_TEST

// How many of its first eight tiles are whole vectors wide, and about fill the registers.
static int count_fitting_tiles(const char *kind, int lanes, int registers)
{
    struct space *space = space_of("'knobs': {'I': {'split': 210}, 'J': {'split': 960}}");
    struct search *search = search_new(&strategy_anneal, space, 0);
    search_set_device(search, kind);
    int count = 0;
    for (int i = 0; i < 8; i++) {
        const uint32_t *config = ask_ready(search, space);
        double width = knob_value(space, config, 1, 1);
        double share = knob_value(space, config, 0, 1) * width / lanes / registers;
        count += fmod(width, lanes) == 0 && share >= 0.2 && share <= 1.5;
    }
    search_free(search);
    space_free(space);
    return count;
}

START_TEST(splits_loops_into_whole_vectors_that_fit_the_registers)
{
    ck_assert_int_ge(count_fitting_tiles("A (x86_64 avx2 0)", 8, 16), 4);
    ck_assert_int_ge(count_fitting_tiles("B (x86_64 avx512f 0)", 16, 32), 4);
    ck_assert_int_le(count_fitting_tiles("C (cuda 0)", 16, 32), 2);
}
END_TEST

START_TEST(only_derived_knobs_have_nests)
{
    struct space *space = space_of("'knobs': {'L1_size': [1, 2], 'schedule': [0, 1], " NEST(
        "L8_") ", 'L89_jam': [1, 2], 'L8_2_jam': [1, 2], 'L8_unroll': [1, 2]}");
    size_t nests[7];
    ck_assert_uint_eq(space_nests(space, nests), 0);
    space_limit_macros(space, 1);
    ck_assert_uint_eq(space_nests(space, nests), 3);
    const size_t expected[] = {0, 0, 1, 1, 2, 3, 1};
    ck_assert_mem_eq(nests, expected, sizeof nests);
    space_free(space);
}
END_TEST

// Each nest has a best tile of its own.
static struct search_result nests_in_turn(const struct space *space, const uint32_t *config)
{
    static const double best[] = {6, 4, 3, 5, 8, 2, 2, 7};
    double cost = 1;
    for (size_t knob = 0; knob < COUNT_OF(best); knob++) {
        cost += fabs(log(knob_value(space, config, knob, 0) / best[knob])) / 8;
    }
    return (struct search_result){OUTCOME_OK, .cost = cost};
}

// Each start is right in one nest, and far off in the rest.
START_TEST(combines_the_best_of_each_nest)
{
    struct space *space =
        space_of("'knobs': {" NEST("L1_") ", " NEST("L2_") ", " NEST("L3_") ", " NEST("L4_") "}");
    space_limit_macros(space, 0);
    const uint32_t best[] = {5, 3, 2, 4, 7, 1, 1, 6};
    struct search *search = search_new(&strategy_anneal, space, _i);
    for (size_t nest = 0; nest < 4; nest++) {
        uint32_t start[COUNT_OF(best)] = {0};
        memcpy(&start[2 * nest], &best[2 * nest], 2 * sizeof *best);
        search_start_with(search, start);
    }
    ck_assert_int_lt(trials_to_reach(search, space, nests_in_turn, 1.1), 80);
    space_free(space);
}
END_TEST

START_TEST(refines_a_start)
{
    struct space *space = space_of("'knobs': {" BOWL_KNOBS "}");
    struct search *search = search_new(&strategy_anneal, space, _i);
    search_start_with(search, (const uint32_t[]){4, 1, 5, 2, 7});
    ck_assert_int_lt(trials_to_reach(search, space, bowl, 1.2), 40);
    space_free(space);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, knows_a_processor_by_its_kind);
    tcase_add_test(tests, sizes_a_register_tile_by_the_processors_registers);
    tcase_add_test(tests, splits_loops_into_whole_vectors_that_fit_the_registers);
    tcase_add_test(tests, only_derived_knobs_have_nests);
    tcase_add_loop_test(tests, combines_the_best_of_each_nest, 0, 3);
    tcase_add_loop_test(tests, refines_a_start, 0, 3);
}
