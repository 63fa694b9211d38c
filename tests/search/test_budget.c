// When a search stops, and which task gets the next trial.
#include "search/share.h"
#include "tests/search/landscape.h"

START_TEST(stops_near_the_optimum_and_so_does_a_resumed_search)
{
    struct space *space = space_of("'knobs': {" BOWL_KNOBS "}");
    struct search *first = search_new(&strategy_anneal, space, 0);
    struct search *resumed = search_new(&strategy_anneal, space, 1);
    struct search *interrupted = search_new(&strategy_anneal, space, 2);
    double best = INFINITY;
    for (int trial = 0; !search_outlook(first).converged; trial++) {
        ck_assert_int_lt(trial, GIVE_UP);
        const uint32_t *config = ask_ready(first, space);
        double cost = bowl(space, config).cost;
        search_tell(first, config, OUTCOME_OK, cost);
        search_tell(interrupted, config, OUTCOME_OK, cost);
        search_tell(resumed, config, OUTCOME_OK, cost);
        best = fmin(best, cost);
        if (trial == 20) {
            ck_assert(!search_outlook(interrupted).converged);
        }
    }
    ck_assert_double_eq(best, 1);
    assert_contains(search_outlook(first).reason, "the model expects none");
    ck_assert(search_outlook(resumed).converged);
    search_free(first);
    search_free(resumed);
    search_free(interrupted);
    space_free(space);
}
END_TEST

static void converge(struct search *search, const struct space *space)
{
    for (int trials = 0; !search_outlook(search).converged; trials++) {
        ck_assert_int_lt(trials, GIVE_UP);
        step(search, space, bowl);
    }
}

START_TEST(the_model_stops_a_search_sooner_than_a_count_would)
{
    struct space *space = space_of("'knobs': {" BOWL_KNOBS "}");
    struct search *guided = search_new(&strategy_anneal, space, 0);
    struct search *blind = search_new(&strategy_random, space, 0);
    converge(guided, space);
    converge(blind, space);
    assert_contains(search_outlook(guided).reason, "the model expects none");
    assert_contains(search_outlook(blind).reason, "no gain above");
    search_free(guided);
    search_free(blind);
    space_free(space);
}
END_TEST

START_TEST(a_best_that_later_fails_hides_no_gains)
{
    struct space *space = space_of("'knobs': {" BOWL_KNOBS "}");
    struct search *search = search_new(&strategy_random, space, 0);
    uint32_t *wrong = xmemdup(ask_ready(search, space), space_config_size(space));
    search_tell(search, wrong, OUTCOME_OK, 1e-9);
    for (int trial = 0; !search_outlook(search).converged; trial++) {
        search_tell(search, ask_ready(search, space), OUTCOME_OK, pow(0.95, trial));
    }
    search_tell(search, wrong, OUTCOME_WRONG, 0);
    ck_assert(!search_outlook(search).converged);
    free(wrong);
    search_free(search);
    space_free(space);
}
END_TEST

// Tells costs that change by `factor` a trial. Returns the outlook after GIVE_UP of them.
static struct outlook outlook_after(const struct strategy_ops *strategy, double cost, double factor)
{
    struct space *space = space_of("'knobs': {" BOWL_KNOBS "}");
    struct search *search = search_new(strategy, space, 0);
    for (int trial = 0; trial < GIVE_UP; trial++) {
        search_tell(search, ask_ready(search, space), OUTCOME_OK, cost *= factor);
    }
    struct outlook outlook = search_outlook(search);
    search_free(search);
    space_free(space);
    return outlook;
}

START_TEST(goes_on_while_small_gains_add_up)
{
    struct outlook gaining = outlook_after(&strategy_random, 5, 0.999);
    struct outlook flat = outlook_after(&strategy_random, 5, 1);
    ck_assert(!gaining.converged);
    ck_assert(!outlook_after(&strategy_random, -5, 1.001).converged);
    ck_assert(flat.converged);
    ck_assert_double_gt(gaining.likely_gain, flat.likely_gain);
}
END_TEST

START_TEST(an_exhaustive_search_never_stops_early)
{
    ck_assert(!outlook_after(&strategy_exhaustive, 5, 1).converged);
}
END_TEST

START_TEST(time_goes_where_the_weighted_total_can_fall_most)
{
    const struct share base = {
        .weight = 1, .best_cost = 1e6, .likely_gain = 0.01, .trial_ms = 100, .trials = 20};
    struct share needier[] = {base, base, base, base, base, base};
    needier[0].weight = 2;
    needier[1].best_cost = 2e6;
    needier[2].likely_gain = 0.02;
    needier[3].trial_ms = 50;
    needier[4] = (struct share){.weight = 1e-6};
    needier[5].likely_gain = 0; // Its search has not been asked yet.
    for (size_t i = 0; i < COUNT_OF(needier); i++) {
        ck_assert_double_gt(share_priority(&needier[i]), share_priority(&base));
    }
    struct share busy = base;
    busy.pending = 4;
    ck_assert_double_lt(share_priority(&busy), share_priority(&base));
    const struct share hopeless = {.weight = 100, .trials = 100};
    ck_assert_double_lt(share_priority(&hopeless), share_priority(&base));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_best_that_later_fails_hides_no_gains);
    tcase_add_test(tests, stops_near_the_optimum_and_so_does_a_resumed_search);
    tcase_add_test(tests, the_model_stops_a_search_sooner_than_a_count_would);
    tcase_add_test(tests, goes_on_while_small_gains_add_up);
    tcase_add_test(tests, an_exhaustive_search_never_stops_early);
    tcase_add_test(tests, time_goes_where_the_weighted_total_can_fall_most);
}
