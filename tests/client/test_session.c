// Sessions of libtune, on times and outputs that the tests make up.
#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/session/tune_session.h"
#include "tests/support/shell.h"

#define KNOBS "\"name\": \"k\", \"knobs\": {\"A\": [1, 2, 4, 8], \"B\": [1, 2, 3]}"
static const char problem[] = "{" KNOBS "}";

// A = 4 is quickest, and then B = 3.
struct kernel {
    long long wrong_b;           // Its output is wrong,
    long long wrong_elsewhere_b; // or only on other inputs,
    long long fatal_b;           // or it ends the process.
    bool is_compiled;            // Else a check takes a second.
    int laps;
};

static void run_lap(struct tune_session *session, const struct tune_lap *lap, struct kernel *kernel)
{
    long long a = tune_integer(lap->config, "A", 0);
    long long b = tune_integer(lap->config, "B", 0);
    if (b == kernel->fatal_b && a == 4) {
        _exit(9);
    }
    bool is_wrong = b == kernel->wrong_b || (lap->other_inputs && b == kernel->wrong_elsewhere_b);
    const float out[] = {1, is_wrong ? 3 : 2};
    if (lap->is_check) {
        tune_session_output(session, "out", "float", out, 2);
    }
    double call_ns = 3e6 * (1 + fabs(log2((double)a) - 2)) / (double)b;
    tune_session_tell(session,
                      lap->is_check && !kernel->is_compiled ? 1e9 : call_ns * (double)lap->calls);
    kernel->laps++;
}

static const char *best_of(struct tune_session *session)
{
    const struct tune_answer *best = tune_session_best(session);
    char *text = xstrdup(best->status == TUNE_OK ? best->config : best->message);
    tune_answer_free(best);
    tune_session_close(session);
    return until_test_ends(text);
}

static const char *tune(const char *text, const char *shape, struct kernel *kernel)
{
    struct tune_session *session = tune_session_open("s.db", text, shape);
    kernel->laps = 0;
    for (const struct tune_lap *lap; (lap = tune_session_ask(session));) {
        run_lap(session, lap, kernel);
    }
    return best_of(session);
}

START_TEST(finds_the_quickest_and_remembers_it_for_sessions_and_lookups)
{
    struct kernel kernel = {0};
    ck_assert_str_eq(tune(problem, "n=8", &kernel), "{\"A\":4,\"B\":3}");
    ck_assert_int_ge(kernel.laps, 24);
    ck_assert_str_eq(tune(problem, "n=8", &kernel), "{\"A\":4,\"B\":3}");
    ck_assert_int_eq(kernel.laps, 0);
    assert_contains(shell_expect(0, "tune best k --db s.db --cflags").out, "-DA=4 -DB=3");
    tune("{" KNOBS ", \"version\": \"2\"}", "n=8", &kernel);
    ck_assert_int_gt(kernel.laps, 0);
}
END_TEST

START_TEST(a_new_shape_starts_from_the_others)
{
    struct kernel kernel = {0};
    tune(problem, "n=8", &kernel);
    ck_assert_str_eq(tune("{" KNOBS ", \"trials\": 2}", "n=9", &kernel), "{\"A\":4,\"B\":3}");
}
END_TEST

START_TEST(a_wrong_configuration_cannot_win)
{
    ck_assert_str_eq(tune(problem, NULL, &(struct kernel){.wrong_b = 3}), "{\"A\":4,\"B\":2}");
}
END_TEST

START_TEST(one_that_is_wrong_on_other_inputs_gives_way_to_those_that_it_beat)
{
    struct kernel kernel = {.wrong_elsewhere_b = 3};
    ck_assert_str_eq(tune("{" KNOBS ", \"vary_inputs\": true}", NULL, &kernel),
                     "{\"A\":4,\"B\":2}");
}
END_TEST

START_TEST(first_laps_count_only_where_nothing_compiles)
{
    const char *wide = "{\"name\": \"k\", \"knobs\": {\"A\": \"range(4, 30)\", \"B\": [3]}}";
    struct kernel compiled = {0};
    struct kernel ready = {.is_compiled = true};
    tune(wide, "n=1", &ready);
    int few = ready.laps;
    tune(wide, "n=2", &compiled);
    ck_assert_int_lt(few, compiled.laps);
    tune(wide, "n=3", &ready); // What was compiled for another shape may make some checks quick.
    ck_assert_int_gt(ready.laps, few);
}
END_TEST

START_TEST(one_that_ends_the_process_is_not_run_again)
{
    struct kernel kernel = {.fatal_b = 3};
    pid_t child = fork();
    if (child == 0) {
        tune(problem, NULL, &kernel);
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    ck_assert_int_eq(WEXITSTATUS(status), 9);
    ck_assert_str_eq(tune(problem, NULL, &kernel), "{\"A\":4,\"B\":2}");
}
END_TEST

START_TEST(closing_early_blames_no_configuration_and_frees_the_task)
{
    struct kernel kernel = {0};
    struct tune_session *first = tune_session_open("s.db", problem, NULL);
    const struct tune_lap *lap;
    while (tune_integer((lap = tune_session_ask(first))->config, "A", 0) != 4 ||
           tune_integer(lap->config, "B", 0) != 3) {
        run_lap(first, lap, &kernel);
    }
    struct tune_session *second = tune_session_open("s.db", problem, NULL);
    ck_assert(!tune_session_is_ready(second));
    assert_contains(best_of(first), "laps left");
    ck_assert(tune_session_is_ready(second));
    tune_session_close(second);
    ck_assert_str_eq(tune(problem, NULL, &kernel), "{\"A\":4,\"B\":3}");
}
END_TEST

static const char *const mistakes[][2] = {
    {"{\"knobs\": {}}", "name"},
    {"{" KNOBS ", \"trails\": 3}", "did you mean 'trials'"},
    {"{" KNOBS ", \"constraints\": [\"A > 8\"]}", "A > 8"},
    {"{" KNOBS ", \"time\": -1}", "time: "},
    {"[", "line 1"},
};

START_TEST(a_mistake_is_named_and_makes_no_store)
{
    assert_contains(tune(mistakes[_i][0], NULL, &(struct kernel){0}), mistakes[_i][1]);
    ck_assert_int_ne(access("s.db", F_OK), 0);
}
END_TEST

START_TEST(a_default_that_fails_ends_the_session)
{
    struct tune_session *session = tune_session_open("s.db", problem, NULL);
    ck_assert(tune_session_ask(session)->is_reference);
    tune_session_fail(session, "crash", "no memory");
    ck_assert_ptr_null(tune_session_ask(session));
    assert_contains(best_of(session), "{\"A\":1,\"B\":1}, failed: no memory");
}
END_TEST

START_TEST(the_example_builds_against_an_installed_library)
{
    shell_expect(0,
                 "cmake --install '%s/results/lookup/library' --prefix here &&"
                 " export PKG_CONFIG_PATH=$(dirname $(find $PWD/here -name tune.pc)) &&"
                 " cc -O2 '%s/examples/session/transpose.c' $(pkg-config --cflags --libs tune)"
                 " -Wl,--allow-shlib-undefined,-rpath,$PKG_CONFIG_PATH/..",
                 BUILD_DIR, SOURCE_DIR);
    const char *run = "ASAN_OPTIONS=verify_asan_link_order=0 ./a.out 100";
    assert_lacks(shell_expect(0, "%s", run).out, "after 0 laps");
    assert_contains(shell_expect(0, "%s", run).out, "} after 0 laps");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, finds_the_quickest_and_remembers_it_for_sessions_and_lookups);
    tcase_add_test(tests, a_new_shape_starts_from_the_others);
    tcase_add_test(tests, a_wrong_configuration_cannot_win);
    tcase_add_test(tests, one_that_is_wrong_on_other_inputs_gives_way_to_those_that_it_beat);
    tcase_add_test(tests, first_laps_count_only_where_nothing_compiles);
    tcase_add_test(tests, one_that_ends_the_process_is_not_run_again);
    tcase_add_test(tests, closing_early_blames_no_configuration_and_frees_the_task);
    tcase_add_loop_test(tests, a_mistake_is_named_and_makes_no_store, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, a_default_that_fails_ends_the_session);
    tcase_add_test(tests, the_example_builds_against_an_installed_library);
}
