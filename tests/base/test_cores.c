#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/machine/cores.h"
#include "base/process.h"
#include "tests/support/suite.h"

static struct cores *open_cores(void)
{
    setenv("TUNE_CORES_LOCK", "cores.lock", true);
    struct error err;
    struct cores *cores = cores_new(&err);
    assert_ok(cores, err);
    return cores;
}

static void *cancel_soon(void *cancel)
{
    clock_sleep_ms(50);
    atomic_store((atomic_bool *)cancel, true);
    return NULL;
}

static bool can_compile_soon(const struct cores *cores, size_t core)
{
    atomic_bool cancel = false;
    pthread_t thread;
    pthread_create(&thread, NULL, cancel_soon, &cancel);
    struct cores_claim claim;
    bool claimed = cores_claim_compiling(cores, core, &cancel, &claim);
    pthread_join(thread, NULL);
    cores_release(&claim);
    return claimed;
}

// A process that makes the file `sign` once it is timing, and holds on. It drops `inherited`.
static pid_t start_timer(const struct cores *cores, const char *sign, struct cores_claim *inherited)
{
    pid_t pid = fork();
    if (pid == 0) {
        cores_release(inherited);
        struct error err;
        if (cores_claim_timing(cores, 1, false, &(struct cores_claim){0}, &err)) {
            write_file(sign, "");
            pause();
        }
        _exit(1);
    }
    return pid;
}

static void await_file(const char *path)
{
    while (!file_exists(path)) {
        clock_sleep_ms(2);
    }
}

static void kill_timer(pid_t pid)
{
    kill(pid, SIGKILL);
    waitpid(pid, NULL, 0);
}

START_TEST(timing_keeps_compilers_off_its_own_cores_alone)
{
    struct cores *cores = open_cores();
    size_t last = cores_count(cores) - 1;
    struct error err;
    struct cores_claim timing;
    assert_ok(cores_claim_timing(cores, 1, false, &timing, &err), err);
    ck_assert_int_eq(CPU_COUNT(&timing.cpus), 1);
    ck_assert(!can_compile_soon(cores, last));
    if (last > 0) {
        struct cores_claim compiling;
        ck_assert(cores_claim_compiling(cores, 0, NULL, &compiling));
        CPU_AND(&compiling.cpus, &compiling.cpus, &timing.cpus);
        ck_assert_int_eq(CPU_COUNT(&compiling.cpus), 0);
        cores_release(&compiling);
    }
    cores_release(&timing);

    assert_ok(cores_claim_timing(cores, 1, true, &timing, &err), err);
    ck_assert_int_eq(CPU_COUNT(&timing.cpus), 1);
    ck_assert(!can_compile_soon(cores, 0));
    cores_release(&timing);
    cores_free(cores);
}
END_TEST

START_TEST(a_waiting_timer_goes_before_new_compilers)
{
    struct cores *cores = open_cores();
    size_t last = cores_count(cores) - 1;
    struct cores_claim compiling;
    ck_assert(cores_claim_compiling(cores, last, NULL, &compiling));
    pid_t timer = start_timer(cores, "timing", &compiling);
    while (can_compile_soon(cores, last)) {
    }
    ck_assert(!file_exists("timing"));
    cores_release(&compiling);
    await_file("timing");
    kill_timer(timer);
    cores_free(cores);
}
END_TEST

START_TEST(a_long_build_stops_for_timing_and_then_goes_on)
{
    struct cores *cores = open_cores();
    struct cores_seat seat = {cores, .core = cores_count(cores) - 1};
    ck_assert(cores_claim_compiling(cores, seat.core, NULL, &seat.claim));
    pid_t timer = fork();
    if (timer == 0) {
        cores_release(&seat.claim);
        bool timed = cores_claim_timing(cores, 1, false, &seat.claim, &(struct error){0});
        _exit(!timed || !folder_make("timed", 0700, &(struct error){0}));
    }
    const struct process_options build = {
        .argv = (char *[]){"sh", "-c", "until [ -e timed ]; do sleep 0.01; done", NULL},
        .seat = &seat};
    struct process_result result;
    struct error err;
    assert_ok(process_run(&build, &result, &err), err);
    ck_assert_int_eq(result.exit_status, 0);
    ck_assert_int_ge(seat.claim.fd, 0);
    process_result_clear(&result);
    cores_release(&seat.claim);
    kill_timer(timer);
    cores_free(cores);
}
END_TEST

START_TEST(timers_take_turns_and_a_killed_one_leaves_no_lock)
{
    struct cores *cores = open_cores();
    struct cores_claim none = {.fd = -1};
    pid_t first = start_timer(cores, "first", &none);
    await_file("first");
    pid_t second = start_timer(cores, "second", &none);
    clock_sleep_ms(50);
    ck_assert(!file_exists("second"));
    kill_timer(first);
    await_file("second");
    kill_timer(second);
    cores_free(cores);
}
END_TEST

START_TEST(the_lock_file_is_open_to_all_users_and_is_never_a_link)
{
    umask(077);
    cores_free(open_cores());
    struct stat status;
    ck_assert(stat("cores.lock", &status) == 0);
    ck_assert_int_eq(status.st_mode & 0777, 0666);

    ck_assert(unlink("cores.lock") == 0 && symlink("elsewhere", "cores.lock") == 0);
    struct error err;
    ck_assert_ptr_null(cores_new(&err));
    assert_contains(err.message, "TUNE_CORES_LOCK");
    ck_assert(!file_exists("elsewhere"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, timing_keeps_compilers_off_its_own_cores_alone);
    tcase_add_test(tests, a_waiting_timer_goes_before_new_compilers);
    tcase_add_test(tests, a_long_build_stops_for_timing_and_then_goes_on);
    tcase_add_test(tests, timers_take_turns_and_a_killed_one_leaves_no_lock);
    tcase_add_test(tests, the_lock_file_is_open_to_all_users_and_is_never_a_link);
}
