// The search learns where limits lie, and which of many flags matter.
#include <math.h>

#include "tests/search/landscape.h"

enum {
    SEEDS = 8,
    FLAGS = 120,
};

// Knobs K0, K1... that each take the values from 0.
static struct space *grid(size_t knob_count, int value_count)
{
    struct text text = {0};
    for (size_t i = 0; i < knob_count; i++) {
        text_format(&text, "%s'K%zu': 'range(%d)'", i ? "," : "'knobs': {", i, value_count);
    }
    text_add(&text, "}");
    return space_of(until_test_ends(text_take(&text)));
}

// The cost falls with every knob, but their product must reach 500, which costs at least 24.
START_TEST(the_best_within_a_limit_is_found_though_the_cheapest_are_past_it)
{
    struct space *space = grid(3, 30);
    struct search *search = search_new(strategy_find(NULL, &(struct error){0}), space, _i);
    uint32_t config[3];
    double best = INFINITY;
    for (int trial = 0; trial < 50; trial++) {
        ck_assert_int_eq(search_ask(search, config, &(bool){false}), ASK_READY);
        double cost = config[0] + config[1] + config[2];
        double excess = 1 - config[0] * config[1] * config[2] / 500.0;
        search_tell_result(search, config, (struct search_result){OUTCOME_OK, cost, excess});
        best = excess <= 0 ? fmin(best, cost) : best;
    }
    ck_assert_double_le(best, 26);
    search_free(search);
    space_free(space);
}
END_TEST

// Every 30th flag gains a fifth, and the one after it loses as much. Times vary by 4%.
START_TEST(noise_does_not_keep_flags_that_do_not_matter)
{
    struct space *space = grid(FLAGS, 2);
    struct search *search = search_new(strategy_find(NULL, &(struct error){0}), space, _i);
    struct rng rng = {rng_mix(_i)};
    uint32_t config[FLAGS] = {0};
    search_prune_towards(search, config);
    search_set_tolerance(search, 0.05);
    search_tell(search, config, OUTCOME_OK, 100);
    for (int trial = 0; !search_outlook(search).converged; trial++) {
        ck_assert_int_lt(trial, 400);
        ck_assert_int_eq(search_ask(search, config, &(bool){false}), ASK_READY);
        double cost = 100 * (1 + 0.04 * rng_unit(&rng));
        for (size_t i = 0; i < FLAGS; i += 30) {
            cost *= (config[i] ? 0.8 : 1) * (config[i + 1] ? 1.2 : 1);
        }
        search_tell(search, config, OUTCOME_OK, cost);
    }
    const uint32_t *pruned = search_outlook(search).pruned;
    for (size_t i = 0; i < FLAGS; i++) {
        ck_assert_uint_eq(pruned[i], i % 30 == 0);
    }
    search_free(search);
    space_free(space);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_best_within_a_limit_is_found_though_the_cheapest_are_past_it, 0,
                        SEEDS);
    tcase_add_loop_test(tests, noise_does_not_keep_flags_that_do_not_matter, 0, SEEDS / 2);
}
