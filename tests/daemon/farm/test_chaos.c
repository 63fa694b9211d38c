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

static size_t stored_trials(void)
{
    size_t count = 0;
    farm_trials(&count);
    return count;
}

START_TEST(nothing_is_lost_counted_twice_or_blamed)
{
    struct rng rng = {setting("CHAOS_SEED", 1)};
    struct process cast[ROLE_COUNT] = {start(SERVER)};
    farm_write_spec(100000, "usleep(1000)");
    farm_submit("--strategy random --trials 100000");
    for (enum role role = CLIENT; role < ROLE_COUNT; role++) {
        cast[role] = start(role);
    }

    size_t counted = 0;
    for (long round = 0; round < setting("CHAOS_ROUNDS", 2 * ROLE_COUNT); round++) {
        wait_until(farm_job_trials(1) > counted);
        counted = farm_job_trials(1);
        clock_sleep_ms(rng_below(&rng, 50));
        enum role role = round % ROLE_COUNT;
        strike(&cast[role], role, round / ROLE_COUNT % 2 == 0, &rng);
        ck_assert_uint_ge(stored_trials(), counted);
    }
    for (enum role role = SERVER; role < ROLE_COUNT; role++) {
        ck_assert(!process_ended(&cast[role], 0));
    }
    shell_expect(0, "tune cancel 1" JOIN);
    ck_assert_msg(background_wait(&cast[CLIENT]) == 0, "%.3000s", read_file("client.log"));
    ck_assert_uint_eq(farm_job_trials(1), stored_trials());

    size_t total = stored_trials() + 5;
    shell_expect(0, "tune run k.json --strategy random --trials %zu" JOIN, total);
    farm_assert_complete(total);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, nothing_is_lost_counted_twice_or_blamed);
}
