// The files in examples/deploy, and the other programs that a larger farm relies on.
#include <unistd.h>

#include "tests/support/farm.h"

#define DEPLOY SOURCE_DIR "/examples/deploy"
#define ARM_WORKER BUILD_DIR "/aarch64/bin/tune-worker"

START_TEST(a_server_tunes_on_an_aarch64_worker_that_has_no_compiler)
{
    shell_expect(0, DEPLOY "/build-aarch64-worker.sh " BUILD_DIR "/aarch64");
    const char *needed = shell_expect(0, "readelf --dynamic " ARM_WORKER " | grep NEEDED").out;
    assert_lacks(needed, "nng");
    assert_lacks(needed, "mbed");
    assert_lacks(needed, "cjson");
    shell_expect(0, "cpack --config " BUILD_DIR "/aarch64/CPackConfig.cmake -B $PWD");
    assert_contains(shell_expect(0, "dpkg-deb --field *_arm64.deb Depends").out, "libc6");
    assert_contains(shell_expect(0, "tar tf tune-worker-*-aarch64.tar.gz").out, "licences/nng");

    farm_start_server("");
    background_start("worker.log", "env PATH=/nowhere $(command -v qemu-aarch64) -cpu cortex-a72 "
                                   "-L /usr/aarch64-linux-gnu " ARM_WORKER
                                   " --join state/worker.token --unconfined");
    farm_write_spec(4, "__asm__ volatile(\"movi v0.4s, #0\" ::: \"v0\"); if (X == 3) abort()");
    const cJSON *task = json_line(shell_expect(0, "tune run k.json --json" JOIN).out, 0);
    assert_contains(text_at(task, "device"), "aarch64");
    ck_assert_int_lt(number_at(task, "best.config.X"), 3);
    ck_assert_int_eq(number_at(farm_job(1), "tasks.0.counts.crash"), 1);
    shell_expect(0, "tune best k.json --device aarch64" JOIN);
}
END_TEST

START_TEST(candidates_are_compiled_by_a_distcc_server)
{
    ck_assert_msg(farm_isolate(), "this test needs namespaces");
    shell_expect(0, "ip address add 10.77.0.1/24 dev lo");
    background_start("distccd.log", "distccd --daemon --no-detach --log-stderr --log-level info "
                                    "--listen 127.0.0.1 --allow 127.0.0.1 --port 3632");
    wait_until(*shell("ss --no-header --listening --tcp").out);
    setenv("DISTCC_HOSTS", "127.0.0.1:3632", true);
    setenv("DISTCC_DIR", until_test_ends(get_current_dir_name()), true);
    setenv("DISTCC_FALLBACK", "0", true);

    farm_start_server("--launcher distcc");
    farm_start_worker("");
    farm_write_spec(5, "");
    shell_expect(0, "tune run k.json" JOIN);
    farm_assert_complete(5);
    wait_until(count_lines(shell("grep COMPILE_OK distccd.log").out) >= 5);
}
END_TEST

START_TEST(the_launcher_alone_may_use_the_cache_of_ccache)
{
    setenv("CCACHE_DIR", absolute_path("cache"), true);
    farm_start_server("--launcher ccache");
    farm_start_worker("");
    farm_write_spec(2, "");
    shell_expect(0, "tune run k.json" JOIN " && tune run k.json --fresh" JOIN);
    shell_expect(0, "ccache --print-stats | grep -E 'cache_hit.[1-9]'");
    write_json("c.json", until_test_ends(xformat("{'language': 'command', 'run': ['true'],"
                                                 " 'build': ['touch', '%s']}",
                                                 absolute_path("cache/new"))));
    assert_contains(shell_expect(1, "tune try c.json 2>&1" JOIN).out, "Permission denied");
}
END_TEST

START_TEST(a_confined_kernel_can_use_clangs_openmp)
{
    farm_start_server("");
    farm_start_worker("");
    farm_write_spec_with(1, "\n#pragma omp parallel\n(void)getpid()",
                         "'compiler': 'clang', 'threads': 1,");
    shell_expect(0, "tune try k.json" JOIN);
}
END_TEST

static void start_slurm(void)
{
    shell_expect(0, "ip address add 10.77.0.1/24 dev lo"); // Slurm finds no address without one.
    shell_expect(0, "mkdir slurm && sed \"s|@HOST@|$(hostname -s)|; s|@FOLDER@|$PWD|\" " SOURCE_DIR
                    "/tests/full/slurm.conf >slurm.conf");
    setenv("SLURM_CONF", until_test_ends(realpath("slurm.conf", NULL)), true);
    // They close the descriptors that they inherit, and with them our lifeline.
    background_start("slurm.log", "setpriv --pdeathsig KILL slurmctld -D");
    background_start("slurm.log", "setpriv --pdeathsig KILL slurmd -D -N node");
    wait_until(strstr(shell("sinfo").out, "idle"));
}

START_TEST(a_slurm_array_lends_workers_that_leave_when_idle)
{
    ck_assert_msg(farm_isolate(), "this test needs namespaces");
    start_slurm();
    farm_start_server("");
    farm_write_spec(5, "");
    farm_submit("");
    shell_expect(0, "sbatch --wait --array=1-2 " DEPLOY
                    "/workers.sbatch state/worker.token 5 --log-level debug");
    assert_contains(read_file("tune-worker-1-2.log"), "idle");
    ck_assert(farm_job_is(1, "done"));
    farm_assert_complete(5);
    size_t count = 0;
    assert_contains(farm_trials(&count)[0].worker, "node-1.");
}
END_TEST

START_TEST(the_systemd_units_are_valid_and_their_commands_parse)
{
    shell_expect(0, "for unit in tune-server tune-worker; do"
                    " sed 's|^ExecStart=|&" BUILD_DIR "/bin/|' " DEPLOY
                    "/$unit.service >$unit.service &&"
                    " $(sed -n 's/^ExecStart=//p' $unit.service) --help || exit 1; done");
    assert_lacks(shell_expect(0, "systemd-analyze verify ./*.service").err, "tune-");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_server_tunes_on_an_aarch64_worker_that_has_no_compiler);
    tcase_add_test(tests, candidates_are_compiled_by_a_distcc_server);
    tcase_add_test(tests, the_launcher_alone_may_use_the_cache_of_ccache);
    tcase_add_test(tests, a_confined_kernel_can_use_clangs_openmp);
    tcase_add_test(tests, a_slurm_array_lends_workers_that_leave_when_idle);
    tcase_add_test(tests, the_systemd_units_are_valid_and_their_commands_parse);
}
