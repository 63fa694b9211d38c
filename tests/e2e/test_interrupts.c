// Ctrl-C and kill -9 of a run's processes.
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/e2e/kernel.h"
#include "tests/support/background.h"
#include "tests/support/gate.h"

#define MANY REFERENCE "'knobs': {'X': 'range(1000000)'}"

// Everything that a run starts inherits or extends this TMPDIR, which is how it is found.
static const char *mark_processes(void)
{
    shell_expect(0, "mkdir tmp");
    return absolute_path("tmp");
}

static bool mentions(const char *process, const char *file, const char *text)
{
    struct error ignored;
    struct text contents = {0};
    char *path = path_join(process, file);
    bool found = file_read(path, 1 << 20, &contents, &ignored) &&
                 memmem(contents.data, contents.length, text, strlen(text));
    text_clear(&contents);
    free(path);
    return found;
}

static bool any_process_has(const char *mark)
{
    glob_t all;
    bool found = false;
    ck_assert(glob("/proc/[0-9]*", 0, NULL, &all) == 0);
    for (size_t i = 0; !found && i < all.gl_pathc; i++) {
        const char *process = all.gl_pathv[i];
        found = mentions(process, "cmdline", mark) || mentions(process, "environ", mark);
    }
    globfree(&all);
    return found;
}

// Only the run and its own children are considered, since their forks bear the same names.
static void kill_program(const struct process *run, const char *name)
{
    shell_expect(0,
                 "run=%d; for pid in $run $(cat /proc/$run/task/$run/children); do"
                 " grep -qx %s /proc/$pid/comm && kill -9 $pid && exit; done; exit 1",
                 run->pid, name);
}

static struct process start_run(const char *mark, const char *options)
{
    write_file("log", "");
    return background_start("log", "env TMPDIR='%s' tune run k.json %s", mark, options);
}

static void assert_nothing_is_left(const char *mark)
{
    wait_until(!any_process_has(mark));
    ck_assert_str_eq(shell_expect(0, "ls tmp").out, "");
}

START_TEST(ctrl_c_keeps_everything_and_prints_the_best_so_far)
{
    kernel_write(VARY, MANY);
    const char *mark = mark_processes();
    struct process run = start_run(mark, "--trials 1000000");
    wait_until(strstr(read_file("log"), "trial "));
    kill(run.pid, SIGINT);
    ck_assert_int_eq(background_wait(&run), 0);
    assert_contains(read_file("log"), "winner    X=");
    assert_contains(read_file("log"), "stopped   cancelled");
    assert_nothing_is_left(mark);
    shell_expect(0, "tune best k.json");
}
END_TEST

START_TEST(a_run_whose_store_is_deleted_ends_and_says_so)
{
    kernel_write(VARY, MANY);
    const char *mark = mark_processes();
    struct process run = start_run(mark, "--trials 1000000");
    wait_until(strstr(read_file("log"), "trial "));
    unlink("tune.db");
    ck_assert_int_eq(background_wait(&run), 1);
    assert_contains(read_file("log"), "can no longer be stored");
    assert_nothing_is_left(mark);
}
END_TEST

START_TEST(ctrl_c_leaves_no_winner_while_the_default_is_being_outvoted)
{
    kernel_write("if (X == 0) { y[1] = 7; usleep(1000); }" VARY,
                 "'generate': ['sh', 'make.sh'], 'knobs': {'X': 'range(5)'}");
    write_file("make.sh", "grep -q '\"X\": *4' && sleep 1000\necho 'int generated;'\n");
    struct process run = start_run(mark_processes(), "--strategy exhaustive");
    wait_until(strstr(read_file("log"), "trial "));
    wait_until(count_lines(shell("tune export --format csv | grep wrong").out) >= 3);
    kill(run.pid, SIGINT);
    ck_assert_int_eq(background_wait(&run), 1);
    shell_expect(3, "tune best k.json");
}
END_TEST

static const char *const victims[] = {"tune", "tune-server", "tune-worker"};

START_TEST(after_kill_9_nothing_stays_running_and_the_same_command_carries_on)
{
    kernel_write(until_test_ends(xformat(VARY "%s", gate_close("X > 0"))), GATE_TIMEOUT MANY);
    const char *mark = mark_processes();
    struct process run = start_run(mark, "--trials 20" GATE_OPTION);
    wait_until(gate_is_reached() && strstr(read_file("log"), "trial "));
    kill_program(&run, victims[_i]);
    gate_open();
    static const int statuses[] = {128 + SIGKILL, 1, 0};
    ck_assert_int_eq(background_wait(&run), statuses[_i]);
    assert_nothing_is_left(mark);

    struct ran ran = shell_expect(0, "tune run k.json --trials 20");
    assert_contains(ran.out, "trials    20 of ");
    assert_contains(ran.out, "from before");
    assert_lacks(ran.out, "crash");
}
END_TEST

START_TEST(a_hung_build_and_a_hung_kernel_die_with_the_run)
{
    kernel_write(gate_close("1"),
                 REFERENCE GATE_TIMEOUT "'generate': ['sh', 'make.sh'], 'knobs': {'X': [0]}");
    bool build_hangs = _i % 2;
    write_file("make.sh", build_hangs ? "touch \"$SIGN\"; sleep 1000" : "echo 'int generated;'");
    setenv("SIGN", absolute_path("building"), true);
    const char *mark = mark_processes();
    struct process run = start_run(mark, "");
    wait_until(build_hangs ? file_exists("building") : gate_is_reached());
    kill_program(&run, victims[_i / 2]);
    background_wait(&run);
    assert_nothing_is_left(mark);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, ctrl_c_keeps_everything_and_prints_the_best_so_far);
    tcase_add_test(tests, a_run_whose_store_is_deleted_ends_and_says_so);
    tcase_add_test(tests, ctrl_c_leaves_no_winner_while_the_default_is_being_outvoted);
    tcase_add_loop_test(tests, after_kill_9_nothing_stays_running_and_the_same_command_carries_on,
                        0, COUNT_OF(victims));
    tcase_add_loop_test(tests, a_hung_build_and_a_hung_kernel_die_with_the_run, 0, 4);
}
