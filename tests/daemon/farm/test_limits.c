// Running out of descriptors or processes.
#include <unistd.h>

#include "tests/support/farm.h"

static void assert_clear_end(struct ran ran, const char *advice)
{
    ck_assert_msg(ran.status <= 1, "status %d: %s", ran.status, ran.err);
    if (ran.status == 1) {
        assert_contains(ran.err, advice);
    }
}

START_TEST(a_run_with_few_descriptors_finishes_or_names_the_limit)
{
    farm_write_spec(1, "");
    for (int limit = 6; limit < 28; limit += 3) {
        assert_clear_end(shell("ulimit -n %d; exec tune run k.json", limit), "ulimit -n");
    }
}
END_TEST

// The limit counts all of a user's processes, and spares root.
START_TEST(a_run_with_few_processes_finishes_or_names_the_limit)
{
    const char *as_stranger =
        getuid() == 0 ? "setpriv --reuid $((3000000 + $$)) --regid 65534 --clear-groups" : "";
    farm_write_spec(1, "");
    for (int limit = 2; limit < 50; limit += 2) {
        assert_clear_end(shell("open=$(mktemp -d /tmp/tune-limit-XXXXXX) && chmod 777 $open &&"
                               " cp k.c k.json '" BUILD_DIR "'/bin/tune* $open && cd $open &&"
                               " TMPDIR=$open TUNE_CORES_LOCK=$open/lock"
                               " %s prlimit --nproc=%d ./tune run k.json;"
                               " status=$?; rm -r $open; exit $status",
                               as_stranger, limit),
                         "ulimit -u");
    }
}
END_TEST

START_TEST(workers_beyond_the_servers_descriptors_are_told_so_and_work_goes_on)
{
    background_start("server.log", "prlimit --nofile=64 tune-server --state state");
    wait_until(shell("tune jobs" JOIN).status == 0);
    for (int i = 0; i < 10; i++) {
        farm_start_worker("");
    }
    wait_until(strstr(read_file("server.log"), "ulimit -n") &&
               strstr(read_file("worker.log"), "the server has file descriptors for only"));
    farm_write_spec(4, "");
    shell_expect(0, "tune run k.json" JOIN);
    farm_assert_complete(4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_run_with_few_descriptors_finishes_or_names_the_limit);
    tcase_add_test(tests, a_run_with_few_processes_finishes_or_names_the_limit);
    tcase_add_test(tests, workers_beyond_the_servers_descriptors_are_told_so_and_work_goes_on);
}
