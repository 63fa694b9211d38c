// What a farm's jobs can and cannot reach. Every secret here is made up, and the test's own.
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/support/farm.h"

#define SECRET "made-up-7f3a"

static void start_farm(const char *options)
{
    setenv("TEST_FOLDER", absolute_path(""), true);
    struct process server = farm_start_server(options);
    write_file("state/note", SECRET "\n");
    write_file("outside/note", "outside\n");
    struct process worker = farm_start_worker(options);
    write_file("pids", until_test_ends(xformat("SERVER=%d WORKER=%d\n", server.pid, worker.pid)));
}

static void write_script(const char *path, const char *body)
{
    const char *pids = file_exists("pids") ? read_file("pids") : "";
    write_file(path, until_test_ends(xformat("#!/bin/sh\nT=$TEST_FOLDER %s\n%s\n", pids, body)));
    chmod(path, 0700);
}

// All that `tune try` prints. Fails unless it succeeds or not as `should_work` says.
static const char *try_spec(const char *spec, bool should_work)
{
    struct ran ran = shell("tune try %s" JOIN " 2>&1", spec);
    ck_assert_msg((ran.status == 0) == should_work, "status %d:\n%.3000s", ran.status, ran.out);
    assert_lacks(ran.out, SECRET);
    return ran.out;
}

static const char *try_command(const char *keys, bool should_work)
{
    write_json("c.json", until_test_ends(xformat("{'language': 'command', %s}", keys)));
    return try_spec("c.json", should_work);
}

static const char *const steps[] = {
    "'build': ['./step.sh'], 'run': ['true']",
    "'run': ['./step.sh']",
    "'run': ['true'], 'check': ['./step.sh']",
    "'run': ['true'], 'reset': ['./step.sh'], 'board': false",
};

// A script that succeeds only if it is refused everything but its own folder.
static const char probe[] =
    "no() { if (eval \"$1\") >/dev/null 2>&1; then echo \"allowed: $1\" >&2; exit 1; fi; }\n"
    "set -e\n"
    "echo own >$TMPDIR/own; mkdir -p $TMPDIR/a; mv $TMPDIR/own $TMPDIR/a; cat /etc/passwd "
    ">/dev/null\n"
    "test -e $T/state/note\n"
    "no 'cat $T/state/note'; no 'cat $T/state/worker.token'; no 'ls $T/state'\n"
    "no 'ln $T/state/note $TMPDIR/link'; no 'echo >$T/state/new'; no 'rm $T/state/note'\n"
    "no 'truncate -s 0 $T/state/note'; no 'echo >>$T/outside/note'; no 'echo >$T/new'\n"
    "no 'cat /proc/self/root$T/state/note'; no 'cat $TUNE_CORES_LOCK'\n"
    "no 'test -n \"$MADE_UP_PASSWORD\"'; no 'cat <&9'\n"
    "for pid in $SERVER $WORKER $PPID $(ls /proc/$SERVER/task); do\n"
    "    no 'kill -0 $pid'; no 'cat /proc/$pid/environ'; no ': </proc/$pid/mem'\n"
    "    no 'cat /proc/$pid/cwd/state/note'; no 'prlimit --pid $pid --core=0:'\n"
    "done";

static void start_farm_with_secrets(void)
{
    setenv("MADE_UP_PASSWORD", SECRET, true);
    write_file("inherited", SECRET);
    ck_assert(dup2(open("inherited", O_RDONLY | O_CLOEXEC), 9) == 9);
    start_farm("");
}

START_TEST(each_step_of_a_command_reaches_only_its_own_files)
{
    start_farm_with_secrets();
    write_script("step.sh", probe);
    try_command(steps[_i], true);
    write_script("step.sh", "cat $T/outside/note");
    const char *denial = try_command(steps[_i], false);
    assert_contains(denial, _i == 0 ? "tune-server --allow-read" : "tune-worker --allow-read");
    assert_contains(denial, "outside/note, or --allow-write");
}
END_TEST

START_TEST(a_generator_and_a_compiler_are_confined_even_when_asked_their_version)
{
    start_farm_with_secrets();
    write_script("cc.sh", until_test_ends(xformat("%s\nexec cc \"$@\"", probe)));
    write_script("generate.sh", until_test_ends(xformat("%s\necho 'int unused;'", probe)));
    farm_write_spec_with(
        1, "", "'compiler': './cc.sh', 'generate': ['./generate.sh'], 'depends': ['cc.sh'],");
    try_spec("k.json", true);
}
END_TEST

START_TEST(kernels_and_references_reach_only_their_own_files)
{
    start_farm_with_secrets();
    farm_write_spec_with(
        1,
        until_test_ends(
            xformat("int open(const char *, int, ...), kill(int, int), creat(const char *, int);"
                    "char c; if (open(\"%s\", 0) >= 0 || creat(\"%s\", 0600) >= 0 ||"
                    " kill(getppid(), 0) == 0 || getenv(\"MADE_UP_PASSWORD\") ||"
                    " (pread(9, &c, 1, 0) == 1 && c == 'm') || close(creat(\"own\", 0600)))"
                    " abort()",
                    absolute_path("state/worker.token"), absolute_path("new"))),
        "'reference': 'k.c',");
    try_spec("k.json", true);
}
END_TEST

START_TEST(the_server_follows_no_path_of_a_spec_outside)
{
    start_farm("");
    const char *note = absolute_path("state/note");
    farm_write_spec_with(1, "", until_test_ends(xformat("'depends': ['%s'],", note)));
    assert_contains(try_spec("k.json", false), "private to tune-server");
    farm_write_spec(1, until_test_ends(xformat("\n#include \"%s\"\n", note)));
    assert_contains(try_spec("k.json", false), "Permission denied");
    const char *keys = until_test_ends(
        xformat("'templates': {'copy': '%s'}, 'run': ['sh', '-c', 'cat copy; false']", note));
    assert_contains(try_command(keys, false), "Permission denied");
}
END_TEST

START_TEST(the_server_follows_no_link_that_a_build_leaves)
{
    start_farm("");
    write_script("step.sh", "ln -s $T/state/note made");
    assert_contains(
        try_command("'build': ['./step.sh'], 'run': ['sh', '-c', 'cat made; false']", false),
        "Permission denied");
    write_script("cc.sh",
                 "cc \"$@\" && if [ -e $TMPDIR/0.o ]; then ln -sf $T/state/note $TMPDIR/0.o; fi");
    farm_write_spec_with(1, "", "'compiler': './cc.sh', 'depends': ['cc.sh'],");
    assert_contains(try_spec("k.json", false), "Permission denied");
}
END_TEST

START_TEST(the_server_reads_no_descriptor_or_environment_of_its_own)
{
    ck_assert(dup2(file_in_memory(SECRET, strlen(SECRET)), 9) == 9);
    start_farm("");
    write_script("step.sh", "ln -s /proc/self/fd/9 made");
    assert_contains(
        try_command("'build': ['./step.sh'], 'run': ['sh', '-c', 'cat made; false']", false),
        "symbolic links");
    write_script("step.sh", "ln -s /proc/self/environ made");
    assert_contains(try_command("'build': ['./step.sh'], 'run': ['true']", false), "not supported");
}
END_TEST

START_TEST(a_denied_trial_is_measured_again_once_its_path_is_granted)
{
    setenv("TEST_FOLDER", absolute_path(""), true);
    write_file("outside/note", "outside\n");
    write_script("step.sh", "[ $1 = 0 ] || cat $T/outside/note && echo \"cost: $((9 - $1))\"");
    write_json("k.json", "{'name': 'k', 'language': 'command', 'knobs': {'X': [0, 1]},"
                         " 'run': ['./step.sh', '{X}'], 'objective': 'cost'}");
    if (_i) { // A kernel that crashes without a word.
        farm_write_spec(2, until_test_ends(xformat("if (X) fclose(fopen(\"%s\", \"r\"))",
                                                   absolute_path("outside/note"))));
        shell_expect(0, "sed -i '1i #include <stdio.h>' k.c");
    }
    farm_start_server("");
    struct process worker = farm_start_worker("--name one");
    shell_expect(0, "tune run k.json" JOIN);
    assert_contains(shell("tune export --format csv" JOIN).out, "tune-worker --allow-read");
    kill(worker.pid, SIGTERM);
    background_wait(&worker);
    farm_start_worker("--name one --allow-read outside");
    shell_expect(0, "tune run k.json" JOIN);
    farm_assert_complete(2);
}
END_TEST

START_TEST(a_generator_cannot_change_the_inputs_that_workers_get)
{
    start_farm("");
    write_file("x.bin", "twelve bytes");
    write_script("generate.sh",
                 "ln -sf $T/state/note x.bin;"
                 "echo 'void k(char *y, char *x) { *y = *x == 116 ? 1 : *(char *)0; }'");
    write_json("k.json", "{'generate': ['./generate.sh'], 'entry': 'k', 'flags': ['-O0'], 'args': ["
                         " {'name': 'y', 'type': 'int8', 'size': 1, 'role': 'out'},"
                         " {'name': 'x', 'type': 'int8', 'size': 12, 'file': 'x.bin'}]}");
    try_spec("k.json", true);
}
END_TEST

START_TEST(a_job_cannot_reach_the_files_of_another)
{
    start_farm("");
    farm_write_spec(1, "");
    farm_submit("--device absent");
    const char *copies = shell_expect(0, "echo $(find $PWD/state -name k.c -o -regex '.*/[0-9a-f]*'"
                                         " -type f)")
                             .out;
    assert_contains(copies, "/k.c");
    assert_contains(copies, " ");
    write_script("step.sh",
                 until_test_ends(xformat("for file in %sdo test -f $file && ! cat $file &&"
                                         " ! (echo >>$file) && ! rm $file || exit 1; done",
                                         copies)));
    try_command(steps[0], true);
}
END_TEST

// A worker keeps each workload's buffers, in shared mappings, and its libraries, in memory files.
START_TEST(a_reference_inherits_no_buffer_or_library_of_the_job_before)
{
    start_farm("");
    shell_expect(0, "echo 'int one(void) { return 1; }' | cc -shared -fPIC -xc - -o libone.so");
    write_file("big.c", "int one(void); void big(char *y) { *y = one(); }");
    write_json("big.json", "{'source': 'big.c', 'libraries': ['libone.so'], 'args': [{'name': 'y',"
                           " 'type': 'int8', 'size': 3000000, 'role': 'inout'}]}");
    try_spec("big.json", true);
    write_file(
        "k.c",
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n"
        "void k(char *y) {\n"
        "    char line[512], mode[8], bytes[32768], name[] = \"eno\";\n"
        "    FILE *maps = fopen(\"/proc/self/maps\", \"r\");\n"
        "    for (size_t from, to; fgets(line, sizeof line, maps);)\n"
        "        if (sscanf(line, \"%zx-%zx %s\", &from, &to, mode) == 3 && mode[3] == 's' &&\n"
        "            to - from >= 3000000 && to - from < 3010000) abort();\n"
        "    fclose(maps);\n"
        "    for (int fd = 3; fd < 64; fd++)\n"
        "        for (long at = pread(fd, bytes, sizeof bytes, 0) - 5; at >= 0; at--)\n"
        "            if (!bytes[at] && bytes[at + 1] == name[2] && bytes[at + 2] == name[1] &&\n"
        "                bytes[at + 3] == name[0] && !bytes[at + 4]) abort();\n"
        "    *y = 1;\n"
        "}\n");
    write_json("k.json", "{'source': 'k.c', 'reference': 'k.c', 'args': [{'name': 'y',"
                         " 'type': 'int8', 'size': 1, 'role': 'out'}]}");
    try_spec("k.json", true);
    try_spec("big.json", true);
}
END_TEST

START_TEST(secrets_stay_hidden_beneath_a_folder_that_is_granted)
{
    setenv("PATH", until_test_ends(xformat("%s:%s", absolute_path(""), getenv("PATH"))), true);
    shell_expect(0, "mkdir private && ln -s private state && ln -s state shortcut");
    start_farm("--allow-write .");
    write_script("step.sh",
                 "echo >>$T/outside/note && ! cat $T/state/note && ! cat $T/shortcut/note"
                 " && ! cat $T/state/admin.token && ! mv $T/private $T/outside");
    try_command("'build': ['./step.sh'], 'run': ['./step.sh']", true);
}
END_TEST

START_TEST(a_copied_token_stays_hidden_when_it_is_replaced)
{
    setenv("TEST_FOLDER", absolute_path(""), true);
    farm_start_server("");
    shell_expect(0, "mkdir etc && echo >etc/other && cp state/worker.token etc/key");
    farm_start_worker("--join etc/key --allow-read etc");
    write_script("step.sh", "cat $T/etc/other && ! cat $T/etc/key");
    try_command(steps[1], true);
    shell_expect(0, "cp etc/key new && mv new etc/key && echo >>step.sh");
    try_command(steps[1], true);
}
END_TEST

START_TEST(the_operators_paths_port_and_grants_are_open_to_jobs)
{
    write_script("tools/bin/greet", "cat $T/tools/lib/greeting $T/static/a $T/shared/a");
    shell_expect(0, "mkdir tools/lib static shared data && touch tools/lib/greeting static/a"
                    " shared/a data/a port");
    setenv("PATH", until_test_ends(xformat("%s:%s", absolute_path("tools/bin"), getenv("PATH"))),
           1);
    setenv("LIBRARY_PATH", absolute_path("static"), true);
    setenv("LD_LIBRARY_PATH", absolute_path("shared"), true);
    setenv("TUNE_PORT", absolute_path("port"), true);
    setenv("LICENCE_KEY", "granted", true);
    start_farm("--allow-read data --allow-env LICENCE_KEY");
    write_script("step.sh", "greet && tune --version && cat $T/data/a && ! rm $T/data/a &&"
                            " test $LICENCE_KEY = granted");
    const char *keys = "'build': ['./step.sh'], 'run': ['./step.sh'],"
                       " 'check': ['sh', '-c', 'echo flashed >$TUNE_PORT']";
    try_command(keys, true);
    shell_expect(0, "touch new && mv new port"); // As when a board is plugged in again.
    try_command(keys, true);
    ck_assert_str_eq(read_file("port"), "flashed\n");
    assert_contains(shell_expect(2, "tune-server --state other --allow-read typo").err, "'typo'");
}
END_TEST

// Has the kernel answer as one without Landlock does.
static void remove_landlock(void)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_landlock_create_ruleset, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    ck_assert(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    ck_assert(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                    &(struct sock_fprog){COUNT_OF(filter), filter}) == 0);
}

START_TEST(without_landlock_a_farm_needs_a_flag_and_a_private_run_does_not)
{
    remove_landlock();
    setenv("PATH", until_test_ends(xformat(BUILD_DIR "/bin:%s", getenv("PATH"))), true);
    assert_contains(shell_expect(1, "tune-server --state state").err, "add --unconfined");
    assert_contains(shell_expect(1, "tune-worker --join any.token").err, "add --unconfined");
    start_farm("--unconfined");
    write_script("step.sh", "echo >>$T/outside/note");
    try_command("'build': ['./step.sh'], 'run': ['./step.sh']", true);
    assert_contains(read_file("server.log"), "not confined");
    assert_contains(read_file("worker.log"), "not confined");
    shell_expect(0, "tune try c.json");
}
END_TEST

START_TEST(a_server_whose_folder_is_not_on_the_path_checks_signatures)
{
    shell_expect(0, "mkdir links && ln -s '" BUILD_DIR "'/bin/tune* links");
    setenv("PATH", until_test_ends(xformat("%s:/usr/bin:/bin", absolute_path("links"))), true);
    start_farm("");
    farm_write_spec(1, "");
    write_file("k.c", "void k(int *y, const float *x) { *y = *x + X; }\n");
    assert_contains(try_spec("k.json", false), "k() does not match the spec");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, without_landlock_a_farm_needs_a_flag_and_a_private_run_does_not);
    tests = optional_tests("landlock", !*kernel_flag(), "a kernel that confines jobs fully");
    tcase_add_loop_test(tests, each_step_of_a_command_reaches_only_its_own_files, 0,
                        COUNT_OF(steps));
    tcase_add_test(tests, a_generator_and_a_compiler_are_confined_even_when_asked_their_version);
    tcase_add_test(tests, a_server_whose_folder_is_not_on_the_path_checks_signatures);
    tcase_add_test(tests, kernels_and_references_reach_only_their_own_files);
    tcase_add_test(tests, the_server_follows_no_path_of_a_spec_outside);
    tcase_add_test(tests, the_server_follows_no_link_that_a_build_leaves);
    tcase_add_test(tests, a_generator_cannot_change_the_inputs_that_workers_get);
    tcase_add_test(tests, a_job_cannot_reach_the_files_of_another);
    tcase_add_test(tests, a_reference_inherits_no_buffer_or_library_of_the_job_before);
    tcase_add_test(tests, secrets_stay_hidden_beneath_a_folder_that_is_granted);
    tcase_add_test(tests, a_copied_token_stays_hidden_when_it_is_replaced);
    tcase_add_test(tests, the_operators_paths_port_and_grants_are_open_to_jobs);
    tcase_add_test(tests, the_server_reads_no_descriptor_or_environment_of_its_own);
    tcase_add_loop_test(tests, a_denied_trial_is_measured_again_once_its_path_is_granted, 0, 2);
}
