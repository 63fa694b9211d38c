#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/process.h"
#include "tests/support/shell.h"

START_TEST(passes_input_and_environment_and_keeps_the_streams_apart)
{
    const struct process_options options = {
        .argv = (char *[]){"sh", "-c", "cat; echo $WORD >&2; exit 7", NULL},
        .environment = (char *[]){"WORD=two", NULL},
        .input = "one",
    };
    struct error err;
    struct process_result result;
    assert_ok(process_run(&options, &result, &err), err);
    ck_assert_int_eq(result.exit_status, 7);
    ck_assert_str_eq(result.output.data, "one");
    ck_assert_str_eq(result.errors.data, "two\n");
    process_result_clear(&result);
}
END_TEST

START_TEST(a_missing_program_is_an_error_and_not_an_exit_status)
{
    struct error err;
    struct process_result result;
    ck_assert(!process_run(&(struct process_options){.argv = (char *[]){"no-such-program", NULL}},
                           &result, &err));
    ck_assert_int_eq(errno, ENOENT);
    assert_contains(err.message, "no-such-program");
    process_result_clear(&result);
}
END_TEST

START_TEST(a_timed_program_keeps_both_ends_of_a_long_output)
{
    sigset_t changes;
    sigemptyset(&changes);
    sigaddset(&changes, SIGCHLD);
    sigprocmask(SIG_BLOCK, &changes, NULL);
    const struct process_options options = {.argv = (char *[]){"seq", "200000", NULL},
                                            .output_limit = 100,
                                            .keeps_end = true,
                                            .is_timed = true};
    struct error err;
    struct process_result result = {0};
    do {
        process_result_clear(&result);
        assert_ok(process_run(&options, &result, &err), err);
    } while (result.was_frozen);
    ck_assert_int_eq(result.exit_status, 0);
    ck_assert(text_starts_with(result.output.data, "1\n2\n3\n"));
    ck_assert(text_ends_with(result.output.data, "\n199999\n200000\n"));
    ck_assert_uint_lt(result.output.length, 100000);
    ck_assert(result.wall_ns > 0);
    process_result_clear(&result);
}
END_TEST

START_TEST(endless_output_is_cut_and_timed_out)
{
    const struct process_options options = {
        .argv = (char *[]){"yes", NULL}, .output_limit = 100, .timeout_s = 1.5};
    struct error err;
    struct process_result result;
    assert_ok(process_run(&options, &result, &err), err);
    ck_assert(result.timed_out && result.truncated);
    ck_assert_uint_eq(result.output.length, 100);
    process_result_clear(&result);
}
END_TEST

START_TEST(grandchildren_die_when_we_are_killed)
{
    int alive[2]; // At its end once every process that inherited it is gone.
    ck_assert(pipe(alive) == 0);
    pid_t parent = fork();
    if (parent == 0) {
        shell("sleep 1000 & touch started; wait");
    }
    close(alive[1]);
    while (!file_exists("started")) {
        clock_sleep_ms(5);
    }
    kill(parent, SIGKILL);
    waitpid(parent, NULL, 0);
    ck_assert_int_eq(read(alive[0], &(char){0}, 1), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, passes_input_and_environment_and_keeps_the_streams_apart);
    tcase_add_test(tests, a_missing_program_is_an_error_and_not_an_exit_status);
    tcase_add_test(tests, a_timed_program_keeps_both_ends_of_a_long_output);
    tcase_add_test(tests, endless_output_is_cut_and_timed_out);
    tcase_add_test(tests, grandchildren_die_when_we_are_killed);
}
