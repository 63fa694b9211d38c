// Kills and freezes the server, the workers and the client at random moments.
// CHAOS_ROUNDS and CHAOS_SEED give a longer or a different run.
#include <signal.h>

#include "base/rng.h"
#include "tests/support/farm.h"

enum role {
    SERVER,
    CLIENT,
    WORKER,
    OTHER_WORKER,
    ROLE_COUNT,
};

enum {
    TRIALS_PER_ROUND = 8
};

static long setting(const char *name, long fallback)
{
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : fallback;
}

static struct process start(enum role role)
{
    if (role == CLIENT) {
        return background_start("client.log", "tune watch 1" JOIN);
    }
    return role == SERVER ? farm_start_server("") : farm_start_worker("");
}

static void strike(struct process *victim, enum role role, bool kills, struct rng *rng)
{
    if (kills) {
        process_stop(victim);
        clock_sleep_ms(rng_below(rng, 100));
        *victim = start(role);
    } else {
        kill(-victim->pid, SIGSTOP);
        clock_sleep_ms(rng_below(rng, 300));
        kill(-victim->pid, SIGCONT);
    }
}

START_TEST(nothing_is_lost_counted_twice_or_blamed)
{
    long rounds = setting("CHAOS_ROUNDS", 2 * ROLE_COUNT);
    size_t configurations = TRIALS_PER_ROUND * rounds;
    struct rng rng = {setting("CHAOS_SEED", 1)};
    struct process cast[ROLE_COUNT] = {start(SERVER)};
    farm_write_spec(configurations, "");
    farm_submit(until_test_ends(xformat("--strategy random --trials %zu", configurations)));
    for (enum role role = CLIENT; role < ROLE_COUNT; role++) {
        cast[role] = start(role);
    }

    size_t counted = 0;
    for (long round = 0; round < rounds; round++) {
        wait_until(farm_job_trials(1) > counted || counted == configurations);
        counted = farm_job_trials(1);
        clock_sleep_ms(rng_below(&rng, 50));
        enum role role = round % ROLE_COUNT;
        strike(&cast[role], role, round / ROLE_COUNT % 2 == 0, &rng);
        size_t stored = 0;
        farm_trials(&stored);
        ck_assert_uint_ge(stored, counted);
    }
    ck_assert_msg(background_wait(&cast[CLIENT]) == 0, "%.3000s", read_file("client.log"));
    ck_assert(!process_ended(&cast[WORKER], 0) && !process_ended(&cast[OTHER_WORKER], 0));
    ck_assert_uint_eq(farm_job_trials(1), configurations);
    farm_assert_complete(configurations);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, nothing_is_lost_counted_twice_or_blamed);
}
