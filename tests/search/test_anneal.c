// What the cost model learns. The limits are loose: random search needs thousands of trials here.
#include "search/model/model.h"
#include "tests/search/landscape.h"

static const double NEAR = 1.2; // Met by the bowl's optimum and three of its neighbours.

static struct search_result shifted_below_zero(const struct space *space, const uint32_t *config)
{
    return (struct search_result){OUTCOME_OK, .cost = bowl(space, config).cost - 1000};
}

// All but the nearly best come back as a lower bound, and most of those as the same one.
static struct search_result cut_off(const struct space *space, const uint32_t *config)
{
    double cost = bowl(space, config).cost;
    return (struct search_result){cost > 1.5 ? OUTCOME_SLOW : OUTCOME_OK, .cost = fmin(cost, 4)};
}

// Over half of the space fails, right beside the optimum.
static struct search_result cliff(const struct space *space, const uint32_t *config)
{
    bool fits = knob_value(space, config, 0, 0) <= 6 && knob_value(space, config, 2, 0) <= 8;
    return fits ? bowl(space, config) : (struct search_result){OUTCOME_BUILD_ERROR, .cost = 0};
}

START_TEST(needs_far_fewer_trials_than_a_direct_chain_or_chance)
{
    struct space *space = space_of("'knobs': {" BOWL_KNOBS "}");
    double guided = mean_trials(&strategy_anneal, space, bowl, NEAR);
    double direct = mean_trials(&strategy_anneal_direct, space, bowl, NEAR);
    ck_assert_double_lt(guided, direct / 1.5);
    ck_assert_double_lt(direct, mean_trials(&strategy_random, space, bowl, NEAR));
    space_free(space);
}
END_TEST

// As sizes in bytes do, these costs differ by a small part of themselves.
START_TEST(tells_apart_costs_that_are_far_from_zero)
{
    struct space *space = space_of("'knobs': {" BOWL_KNOBS "}");
    for (uint64_t seed = 14; seed < 24; seed++) {
        struct search *search = search_new(&strategy_anneal, space, seed);
        ck_assert_int_lt(trials_to_reach(search, space, shifted_below_zero, NEAR - 1000), 120);
    }
    space_free(space);
}
END_TEST

START_TEST(learns_from_lower_bounds_and_failures)
{
    struct space *space = space_of("'knobs': {" BOWL_KNOBS "}");
    ck_assert_double_lt(mean_trials(&strategy_anneal, space, cut_off, NEAR), 100);
    ck_assert_double_lt(mean_trials(&strategy_anneal, space, cliff, NEAR), 100);
    space_free(space);
}
END_TEST

// The milliseconds spent on builds until it is near. From `slow_from` up, A makes them take long.
static double build_time_to_reach(double slow_from, bool is_told)
{
    struct space *space = space_of("'knobs': {" BOWL_KNOBS "}");
    double spent_ms = 0;
    for (uint64_t seed = 0; seed < 8; seed++) {
        struct search *search = search_new(&strategy_anneal, space, seed);
        double cost = INFINITY;
        for (int trial = 0; cost > NEAR; trial++) {
            ck_assert_int_lt(trial, GIVE_UP);
            const uint32_t *config = ask_ready(search, space);
            struct expense expense = {knob_value(space, config, 0, 0) >= slow_from ? 2000 : 40, 1};
            cost = bowl(space, config).cost;
            spent_ms += expense.build_ms;
            search_tell(search, config, OUTCOME_OK, cost);
            if (is_told) {
                search_charge(search, config, expense);
            }
        }
        search_free(search);
    }
    space_free(space);
    return spent_ms;
}

START_TEST(puts_off_long_builds)
{
    ck_assert_double_lt(build_time_to_reach(12, true), 0.7 * build_time_to_reach(12, false));
}
END_TEST

START_TEST(finds_an_optimum_that_takes_long_to_build)
{
    ck_assert_double_gt(build_time_to_reach(4, true), 8 * 2000);
}
END_TEST

START_TEST(builds_that_take_equally_long_change_nothing)
{
    ck_assert_double_eq(build_time_to_reach(0, true), build_time_to_reach(0, false));
}
END_TEST

START_TEST(sees_through_knobs_that_change_nothing)
{
    struct text members = {0};
    text_add(&members, "'knobs': {" BOWL_KNOBS);
    for (int i = 0; i < 15; i++) {
        text_format(&members, ", 'IDLE%d': [1, 2, 4]", i);
    }
    text_add(&members, "}");
    struct space *space = space_of(members.data);
    ck_assert_double_lt(mean_trials(&strategy_anneal, space, bowl, NEAR), 150);
    text_clear(&members);
    space_free(space);
}
END_TEST

// Best with an inner tile of 8, the last loop innermost, the third method, and a depth of 4.
static struct search_result schedule(const struct space *space, const uint32_t *config)
{
    double cost = 1 + fabs(log2(knob_value(space, config, 0, 2) / 8));
    cost += (3 - knob_value(space, config, 1, 0)) / 2;
    cost +=
        space_knob_active(space, config, 3) ? fabs(log2(knob_value(space, config, 3, 0) / 4)) : 2.5;
    return (struct search_result){OUTCOME_OK, .cost = cost};
}

START_TEST(tunes_compound_categorical_and_conditional_knobs)
{
    struct space *space =
        space_of("'knobs': {'ROWS': {'split': 720, 'parts': 3},"
                 "'ORDER': {'reorder': ['i', 'j', 'k', 'l']},"
                 "'METHOD': ['a', 'b', 'c', 'd', 'e', 'f'],"
                 "'DEPTH': {'values': [1, 2, 4, 8, 16, 32], 'when': 'METHOD == \\'c\\''}}");
    ck_assert_double_lt(mean_trials(&strategy_anneal, space, schedule, 1), 80);
    space_free(space);
}
END_TEST

START_TEST(makes_progress_with_many_trials_pending)
{
    enum {
        FLIGHT = 8
    };
    struct space *space = space_of("'knobs': {" BOWL_KNOBS "}");
    struct search *search = search_new(&strategy_anneal, space, 0);
    const uint32_t *pending[FLIGHT] = {0};
    double best = INFINITY;
    for (int trial = 0; trial < 150 && best > NEAR; trial++) {
        const uint32_t **slot = &pending[trial % FLIGHT];
        if (*slot) {
            best = fmin(best, bowl(space, *slot).cost);
            search_tell(search, *slot, OUTCOME_OK, bowl(space, *slot).cost);
        }
        *slot = ask_ready(search, space);
    }
    ck_assert_double_le(best, NEAR);
    search_free(search);
    space_free(space);
}
END_TEST

// Only the first knob matters, so nearly every trial repeats another as far as the model can tell.
static struct search_result one_of_many(const struct space *space, const uint32_t *config)
{
    return (struct search_result){OUTCOME_OK, .cost = knob_value(space, config, 0, 0)};
}

START_TEST(stays_sound_with_very_many_knobs_and_equal_results)
{
    struct text members = {0};
    text_add(&members, "'knobs': {'A': [1e-9, 1, 3, 1e12]");
    for (int i = 0; i < 60; i++) {
        text_format(&members, ", 'IDLE%d': [1, 2, 3, 64]", i);
    }
    text_add(&members, "}");
    struct space *space = space_of(members.data);
    struct model *model = model_new(space);
    struct search *sampler = search_new(&strategy_random, space, 0);
    for (int trial = 1; trial <= 200; trial++) {
        const uint32_t *config = ask_ready(sampler, space);
        model_tell(model, config, one_of_many(space, config));
        if (trial % 20 == 0) {
            model_update(model);
        }
    }
    uint32_t *probe = ask_ready(sampler, space);
    probe[0] = 0;
    float best = model_acquisition(model, probe).value;
    probe[0] = 3;
    ck_assert_float_finite(best);
    ck_assert_float_gt(best, model_acquisition(model, probe).value);
    search_free(sampler);
    model_free(model);
    text_clear(&members);
    space_free(space);
}
END_TEST

// Gives `search` random trials of the bowl: as its own if `source` is 0, else as history.
static void feed(struct search *search, const struct space *space, uint64_t source, int count,
                 double scale)
{
    struct search *sampler = search_new(&strategy_random, space, 100 + source);
    for (int i = 0; i < count; i++) {
        const uint32_t *config = ask_ready(sampler, space);
        double cost = scale * bowl(space, config).cost;
        if (source) {
            search_hint(search, source, config, OUTCOME_OK, cost);
        } else {
            search_tell(search, config, OUTCOME_OK, cost);
        }
    }
    search_free(sampler);
}

START_TEST(resumes_from_more_trials_than_the_model_holds)
{
    struct space *space = space_of("'knobs': {" BOWL_KNOBS "}");
    struct search *search = search_new(&strategy_anneal, space, 0);
    feed(search, space, 0, 600, 1);
    ck_assert_int_lt(trials_to_reach(search, space, bowl, NEAR), 20);
    space_free(space);
}
END_TEST

START_TEST(history_in_any_unit_gives_a_head_start)
{
    struct space *space = space_of("'knobs': {" BOWL_KNOBS "}");
    struct search *search = search_new(&strategy_anneal, space, 0);
    feed(search, space, 1, 300, 1e-3);
    feed(search, space, 2, 300, 1e6);
    ck_assert_int_le(trials_to_reach(search, space, bowl, NEAR), 15);
    space_free(space);
}
END_TEST

START_TEST(learns_to_distrust_misleading_history)
{
    struct space *space = space_of("'knobs': {" BOWL_KNOBS "}");
    struct search *search = search_new(&strategy_anneal, space, 0);
    feed(search, space, 1, 200, -1);
    ck_assert_int_lt(trials_to_reach(search, space, bowl, NEAR), 100);
    space_free(space);
}
END_TEST

START_TEST(takes_history_at_any_time_from_any_number_of_sources)
{
    struct space *space = space_of("'knobs': {" BOWL_KNOBS "}");
    struct search *search = search_new(&strategy_anneal, space, 0);
    for (uint64_t source = 1; source <= 40; source++) {
        feed(search, space, source, (int)source, 1);
        if (source % 10 == 0) {
            step(search, space, bowl);
        }
    }
    ck_assert_int_lt(trials_to_reach(search, space, bowl, NEAR), 60);
    space_free(space);
}
END_TEST

START_TEST(a_follower_tries_the_leaders_winner_and_claims_less_of_the_budget)
{
    struct space *space = space_of("'knobs': {" BOWL_KNOBS "}");
    struct search *follower = search_new(&strategy_anneal, space, 0);
    feed(follower, space, 0, 1, 1);
    double gain_alone = search_outlook(follower).likely_gain;
    const uint32_t winner[] = {7, 0, 7, 0, 7};
    feed(follower, space, 1, 20, 1);
    search_hint(follower, 1, winner, OUTCOME_OK, 0.5);
    ck_assert_mem_eq(ask_ready(follower, space), winner, sizeof winner);
    ck_assert_double_lt(search_outlook(follower).likely_gain, gain_alone);
    search_free(follower);
    space_free(space);
}
END_TEST

START_TEST(a_hint_is_never_a_result_and_may_be_invalid)
{
    struct space *space = space_of("'knobs': {'A': [1, 2, 3, 4, 5]}, 'constraints': ['A > 1']");
    struct search *search = search_new(&strategy_anneal, space, 0);
    for (uint32_t choice = 0; choice < 5; choice++) {
        search_hint(search, 7, &choice, OUTCOME_OK, choice);
    }
    ck_assert_int_eq(*ask_ready(search, space), 1);
    for (int i = 0; i < 3; i++) {
        ask_ready(search, space);
    }
    search_free(search);
    space_free(space);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, needs_far_fewer_trials_than_a_direct_chain_or_chance);
    tcase_add_test(tests, tells_apart_costs_that_are_far_from_zero);
    tcase_add_test(tests, learns_from_lower_bounds_and_failures);
    tcase_add_test(tests, puts_off_long_builds);
    tcase_add_test(tests, finds_an_optimum_that_takes_long_to_build);
    tcase_add_test(tests, builds_that_take_equally_long_change_nothing);
    tcase_add_test(tests, sees_through_knobs_that_change_nothing);
    tcase_add_test(tests, tunes_compound_categorical_and_conditional_knobs);
    tcase_add_test(tests, makes_progress_with_many_trials_pending);
    tcase_add_test(tests, stays_sound_with_very_many_knobs_and_equal_results);
    tcase_add_test(tests, resumes_from_more_trials_than_the_model_holds);
    tcase_add_test(tests, history_in_any_unit_gives_a_head_start);
    tcase_add_test(tests, learns_to_distrust_misleading_history);
    tcase_add_test(tests, takes_history_at_any_time_from_any_number_of_sources);
    tcase_add_test(tests, a_follower_tries_the_leaders_winner_and_claims_less_of_the_budget);
    tcase_add_test(tests, a_hint_is_never_a_result_and_may_be_invalid);
}
