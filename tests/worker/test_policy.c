// Races and finals on a simulated machine.
#include "base/rng.h"
#include "tests/support/suite.h"
#include "worker/measure/final.h"
#include "worker/measure/race.h"

static const double MS = 1e6;

// Starts as {{seed}}. Runs jitter by 2%, one in ten is stalled by up to 60%, and now and then a
// neighbour slows all of them by 15% for some 200 ms.
struct machine {
    struct rng rng;
    double now_ns;
    double crowded_until_ns;
};

static double run_for(struct machine *machine, double ns)
{
    struct rng *rng = &machine->rng;
    if (rng_unit(rng) < ns / (1000 * MS)) {
        machine->crowded_until_ns = machine->now_ns + 400 * MS * rng_unit(rng);
    }
    ns *= 1 + 0.02 * fabs(rng_normal(rng));
    ns *= rng_unit(rng) < 0.1 ? 1 + 0.6 * rng_unit(rng) : 1;
    ns *= machine->now_ns < machine->crowded_until_ns ? 1.15 : 1;
    machine->now_ns += ns;
    return ns;
}

// On a quiet machine if `machine` is null.
static struct race race_kernel(struct machine *machine, struct race_rules rules, double call_ns)
{
    struct race race = {.rules = rules};
    struct lap lap = {.calls = 1};
    for (;;) {
        double ns = call_ns * (double)lap.calls;
        lap.wall_ns = machine ? run_for(machine, ns) : ns;
        lap.call_ns = lap.wall_ns / (double)lap.calls;
        if (race_add(&race, &lap) != RACE_GOES_ON) {
            return race;
        }
        lap.calls = lap_next_calls(&lap, RACE_LAP_NS);
    }
}

static const struct story {
    struct race_rules rules;
    double call_ns;
    enum race_verdict verdict;
    size_t most_laps;
} stories[] = {
    {{.incumbent_ns = 0}, 300e6, RACE_TIMED, 1},
    {{.incumbent_ns = 10e6}, 18e6, RACE_LOST, 1},
    {{.incumbent_ns = 10e6, .promising = true}, 18e6, RACE_LOST, 2},
    {{.incumbent_ns = 10e6}, 14e6, RACE_LOST, 2},
    {{.incumbent_ns = 10e6}, 12e6, RACE_TIMED, 2},
    {{.incumbent_ns = 5e6}, 5e6, RACE_TIMED, 4},
    {{.incumbent_ns = 300e6}, 100e6, RACE_TIMED, 1},
    {{.incumbent_ns = 3e9}, 3e9, RACE_TIMED, 2},
    {{.incumbent_ns = 10e6, .warm_up_ns = 5e6}, 18e6, RACE_LOST, 1},
    {{.incumbent_ns = 0.2e6, .warm_up_ns = 5e6}, 1e6, RACE_LOST, 1},
    {{.incumbent_ns = 1e6, .warm_up_ns = 5e6}, 2e6, RACE_LOST, 3},
    {{.incumbent_ns = 20}, 200, RACE_LOST, 3},
    {{.incumbent_ns = 20}, 20, RACE_TIMED, 8},
    {{.incumbent_ns = 1e6, .in_full = true}, 50e6, RACE_TIMED, 7},
};

START_TEST(a_race_takes_only_the_runs_that_it_needs)
{
    const struct story *story = &stories[_i];
    struct race race = race_kernel(NULL, story->rules, story->call_ns);
    ck_assert_int_eq(race.verdict, story->verdict);
    ck_assert_uint_le(race.lap_count, story->most_laps);
    ck_assert(!story->rules.in_full || race.lap_count == story->most_laps);
    struct outcome outcome = {0};
    race_conclude(&race, &outcome);
    ck_assert_double_eq_tol(outcome.time_ns, story->call_ns, 1e-6 * story->call_ns);
}
END_TEST

START_TEST(one_stall_does_not_lose_a_winner)
{
    const struct lap stalled = {1, 19 * MS, 19 * MS, .excused_ns = 10 * MS};
    const struct lap usual = {1, 9 * MS, 9 * MS, 0};
    struct race race = {.rules.incumbent_ns = 10 * MS};
    ck_assert_int_eq(race_add(&race, &stalled), RACE_GOES_ON);
    while (race_add(&race, &usual) == RACE_GOES_ON) {
    }
    struct outcome outcome = {0};
    race_conclude(&race, &outcome);
    ck_assert(outcome.status == OUTCOME_OK && outcome.time_ns == 9 * MS);
}
END_TEST

// Runs, in µs, like a stencil's in a new process, as its buffers come back into the caches.
START_TEST(a_winner_that_is_still_warming_up_is_not_given_up)
{
    const double runs_us[] = {1100, 747, 563, 525, 492, 485, 484, 485};
    struct race race = {.rules = {.incumbent_ns = 510e3, .warm_up_ns = 5 * MS}};
    for (size_t i = 0; i < COUNT_OF(runs_us) && race.verdict == RACE_GOES_ON; i++) {
        race_add(&race, &(struct lap){1, 1e3 * runs_us[i], 1e3 * runs_us[i], 0});
    }
    struct outcome outcome = {0};
    race_conclude(&race, &outcome);
    ck_assert_int_eq(race.verdict, RACE_TIMED);
    ck_assert_double_lt(outcome.time_ns, race.rules.incumbent_ns);
}
END_TEST

START_TEST(the_cutoff_has_a_floor_and_needs_a_incumbent)
{
    ck_assert(race_cutoff_ns(&(struct race_rules){.incumbent_ns = 50}, false) >= 5 * MS);
    ck_assert(race_cutoff_ns(&(struct race_rules){.incumbent_ns = 0}, false) == 0);
    ck_assert(race_cutoff_ns(&(struct race_rules){.incumbent_ns = 50, .in_full = true}, false) ==
              0);
}
END_TEST

enum {
    FINALISTS = 6,
    CANDIDATES = 60,
    TUNINGS = 400,
};

// Gives the winner's index.
static size_t hold_final(struct machine *machine, const double *true_ns, struct finalist *finalists)
{
    struct final final = {finalists, .count = FINALISTS};
    double start_ns = machine->now_ns;
    do {
        for (size_t i = 0; i < FINALISTS; i++) {
            if (!finalists[i].is_out) {
                finalists[i].samples[finalists[i].sample_count++] = run_for(machine, true_ns[i]);
            }
        }
    } while (final_end_round(&final, machine->now_ns - start_ns));
    struct outcome outcomes[FINALISTS] = {0};
    size_t winner = 0;
    for (size_t i = 0; i < FINALISTS; i++) {
        final_conclude(&final, i, &outcomes[i]);
        winner = outcomes[i].time_ns < outcomes[winner].time_ns ? i : winner;
    }
    return winner;
}

START_TEST(a_final_drops_clear_losers_early_and_is_soon_over)
{
    const double true_ns[FINALISTS] = {14 * MS, 10.5 * MS, 10 * MS, 11 * MS, 13 * MS, 10.1 * MS};
    double spent_ns = 0;
    size_t losers_rounds = 0;
    size_t good = 0;
    for (uint64_t seed = 0; seed < TUNINGS; seed++) {
        struct machine machine = {.rng = {seed}};
        struct finalist finalists[FINALISTS] = {0};
        good += true_ns[hold_final(&machine, true_ns, finalists)] < 10.3 * MS;
        spent_ns += machine.now_ns;
        losers_rounds += finalists[0].sample_count;
    }
    ck_assert_uint_ge(good, TUNINGS * 98 / 100);
    ck_assert_double_lt(spent_ns / TUNINGS, 500 * MS);
    ck_assert_double_lt((double)losers_rounds / TUNINGS, 4);
}
END_TEST

START_TEST(a_final_whose_runs_are_mostly_stalled_goes_on_and_gives_the_calm_time)
{
    struct finalist finalist = {0};
    struct final final = {&finalist, .count = 1};
    double spent_ns = 0;
    do {
        size_t round = finalist.sample_count++;
        finalist.samples[round] = round % 4 == 3 ? MS : 7 * MS;
        spent_ns += finalist.samples[round];
    } while (final_end_round(&final, spent_ns));
    struct outcome outcome = {0};
    final_conclude(&final, 0, &outcome);
    ck_assert_uint_eq(outcome.sample_count, OUTCOME_MAX_SAMPLES);
    ck_assert_double_eq_tol(outcome.time_ns, MS, 1);
}
END_TEST

START_TEST(a_final_ends_within_its_limit)
{
    struct finalist finalists[2] = {0};
    struct final final = {finalists, 2, .limit_ms = 900};
    double spent_ns = 0;
    do {
        for (size_t i = 0; i < 2; i++) {
            finalists[i].samples[finalists[i].sample_count++] = 100 * MS;
            spent_ns += 100 * MS;
        }
    } while (final_end_round(&final, spent_ns));
    ck_assert_uint_eq(finalists[0].sample_count, 4);
}
END_TEST

// Races candidates of which about six are within 10% of the best, and holds a final of the
// quickest.
static bool tuning_finds_a_near_best(struct machine *machine, double scale_ns)
{
    double measured_ns[FINALISTS];
    double true_ns[FINALISTS];
    size_t kept = 0;
    double incumbent_ns = 0;
    double best_ns = INFINITY;
    for (size_t i = 0; i < CANDIDATES || kept < FINALISTS; i++) {
        double ns = scale_ns * (1 + rng_unit(&machine->rng));
        best_ns = fmin(best_ns, ns);
        struct race race =
            race_kernel(machine, (struct race_rules){.incumbent_ns = incumbent_ns}, ns);
        struct outcome outcome = {0};
        race_conclude(&race, &outcome);
        size_t last = 0;
        for (size_t k = 1; k < kept; k++) {
            last = measured_ns[k] > measured_ns[last] ? k : last;
        }
        if (outcome.status == OUTCOME_OK &&
            (kept < FINALISTS || outcome.time_ns < measured_ns[last])) {
            size_t slot = kept < FINALISTS ? kept++ : last;
            measured_ns[slot] = outcome.time_ns;
            true_ns[slot] = ns;
            incumbent_ns = incumbent_ns ? fmin(incumbent_ns, outcome.time_ns) : outcome.time_ns;
        }
    }
    return true_ns[hold_final(machine, true_ns, (struct finalist[FINALISTS]){0})] < 1.03 * best_ns;
}

static const double scales_ns[] = {50e3, 1e6, 10e6, 200e6};

START_TEST(under_noise_the_winner_is_within_3_percent_in_19_of_20_tunings)
{
    size_t good = 0;
    for (uint64_t seed = 0; seed < TUNINGS; seed++) {
        good += tuning_finds_a_near_best(&(struct machine){.rng = {seed}}, scales_ns[_i]);
    }
    ck_assert_uint_ge(good, TUNINGS * 19 / 20);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_race_takes_only_the_runs_that_it_needs, 0, COUNT_OF(stories));
    tcase_add_test(tests, one_stall_does_not_lose_a_winner);
    tcase_add_test(tests, a_winner_that_is_still_warming_up_is_not_given_up);
    tcase_add_test(tests, the_cutoff_has_a_floor_and_needs_a_incumbent);
    tcase_add_test(tests, a_final_ends_within_its_limit);
    tcase_add_test(tests, a_final_drops_clear_losers_early_and_is_soon_over);
    tcase_add_test(tests, a_final_whose_runs_are_mostly_stalled_goes_on_and_gives_the_calm_time);
    tcase_add_loop_test(tests, under_noise_the_winner_is_within_3_percent_in_19_of_20_tunings, 0,
                        COUNT_OF(scales_ns));
}
