// The stated limits, and inputs without end, under a cap on memory and time.
#include "tests/support/shell.h"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define MEMORY_CAP "unlimited" // A sanitizer reserves terabytes.
#else
#define MEMORY_CAP "4000000"
#endif

#define COUNT "space s.json --count"
#define HEADER "emit s.json --or-default"
#define RUN "run s.json"
#define IMPORT "import log"

// `input` makes files with limits.sh's help.
static struct ran tune_capped(int status, const char *input, uint64_t n, const char *arguments)
{
    return shell_expect(status,
                        ". '" SOURCE_DIR "/tests/cli/limits.sh'; n=%llu; { %s; } || exit 99; "
                        "ulimit -d " MEMORY_CAP "; timeout 100 tune %s",
                        (unsigned long long)n, input, arguments);
}

static void assert_refused(const char *input, uint64_t n, const char *arguments,
                           const char *message)
{
    tune_capped(0, "log_line 0 >first", 0, "import first");
    const char *before = shell_expect(0, "cksum tune.db*").out;
    struct ran ran = tune_capped(2, input, n, arguments);
    assert_contains(ran.err, message);
    ck_assert_uint_lt(strlen(ran.err), 1000);
    ck_assert_str_eq(shell_expect(0, "cksum tune.db*").out, before);
}

static const struct limit {
    uint64_t most;
    const char *input; // Of size $n.
    const char *arguments;
    const char *message;
} limits[] = {
    {1000, "spec \"'knobs': {$(items $n \"'K%.0f': [1, 2]\")}\"", COUNT, "1000 knobs"},
    {10000, "constraints \"$(items $n \"'X != -%.0f'\")\"", COUNT, "10000 constraints"},
    {1 << 20, "knob \"'range($n)'\"", COUNT, "1048576 items"},
    {1 << 20, "knob \"[$(items $n %.0f)]\"", COUNT, "1048576 items"},
    {200, "constraints \"'$(repeat $n '(')X$(repeat $n ')')'\"", COUNT, "200 levels"},
    {2000, "constraints \"'X$(repeat $n +X)'\"", COUNT, "2000 operations"},
    {(1ULL << 53) - 1, "knob [$n]", COUNT, "2^53"},
    {1ULL << 40, "knob \"{'split': $n}\"", COUNT, "1099511627776"},
    {16, "knob \"{'split': 64, 'parts': $n}\"", COUNT, "1 to 16"},
    {12, "knob \"{'reorder': [$(items $n %.0f)]}\"", COUNT, "12 loops"},
    {16 << 20, "knob [1]; pad s.json $n ' '", COUNT, "16 MiB"},
    {256, "kernel \"'shape': {$(items $n \"'V%.0f': 1\")},\"", COUNT, "256 variables"},
    {10000, "kernel \"'shapes': [$(items $n \"{'N': %.0f}\")],\"", COUNT, "10000 shapes"},
    {4 << 20, "printf 'N\\n1' >t.csv; pad t.csv $n '\\n'; kernel \"'shapes': 't.csv',\"", COUNT,
     "4 MiB"},
    {256,
     "spec \"'knobs': {}, 'args': [$(items $n \"{'name': 'a%.0f', 'type': 'int', 'size': 1}\")]\"",
     COUNT, "256 args"},
    {200, "includes $n; kernel", HEADER, "200 deep"},
    {32, "mkdir -p $(repeat $n d/); touch $(repeat $n d/)f; kernel \"'depends': 'd',\"", HEADER,
     "32 deep"},
    {20000, "mkdir -p d; (cd d; seq 2 $n | xargs touch); kernel \"'depends': 'd',\"", HEADER,
     "20000 files"},
    {32, "log_line 0 >log; tune import log --db o.db >&2; tune export --db o.db --format t4 >t4",
     "replay t4 $(repeat $n ' --prior t4')", "32 times"},
};

START_TEST(input_at_a_limit_works_and_one_more_is_refused)
{
    const struct limit *limit = &limits[_i];
    tune_capped(0, limit->input, limit->most, limit->arguments);
    assert_refused(limit->input, limit->most + 1, limit->arguments, limit->message);
}
END_TEST

static const struct {
    const char *input;
    const char *arguments;
    const char *message;
} excesses[] = {
    {"knob \"'range(10 ** 18)'\"", COUNT, "1048576 items"},
    {"knob \"'[1 for a in range(10 ** 6) for b in range(10 ** 6) if a < 0]'\"", COUNT, "4194304"},
    {"knob \"{'split': 963761198400, 'parts': 16}\"", COUNT, "2^32 values"},
    {"spec \"'knobs': {$(items 1000 \"'K%.0f': 'range(10 ** 6)'\")}\"", COUNT, "256 MiB"},
    {"constraints \"$(items 1000 \"'X in range(%.0f, 10 ** 6)'\")\"", COUNT, "256 MiB"},
    {"constraints \"'$(repeat 1000 'X in range(10 ** 6) or ')X'\"", COUNT, "4194304"},
    {"constraints \"'$(repeat 1000000 -)X'\"", COUNT, "200 levels"},
    {"knob \"$(repeat 1000000 [)\"", COUNT, "JSON"},
    {"kernel '' '\"2 ** 38 + 1\"'", RUN, "274877906944"},
    {"kernel \"'threads': 4097,\"", RUN, "4096"},
    {"kernel; truncate -s 257M k.c", RUN, "256 MiB"},
    {"truncate -s 17G data; kernel \"'depends': 'data',\"", RUN, "16 GiB"},
    {"truncate -s 1025M data;"
     "spec \"'language': 'command', 'run': ['cat', 'data'], 'knobs': {}\"",
     RUN, "1 GiB"},
    {"mkdir d; ln -s . d/a; ln -s . d/b; kernel \"'depends': 'd',\"", RUN, "32 deep"},
    {"mkfifo pipe; kernel \"'reference': 'pipe',\"", RUN, "not a regular file"},
    {"kernel \"'depends': '/dev/zero',\"", RUN, "not a regular file"},
    {"kernel \"'shapes': '/dev/zero',\"", RUN, "4 MiB"},
    {"true", "run /dev/zero", "16 MiB"},
    {"true", "jobs --join /dev/zero", "1 MiB"},
    {"true", "import /dev/zero", "nothing was imported"},
    {"mkfifo pipe", "merge pipe", "not a file"},
    {"log_line \"$(repeat 1000000 [)\" >log", IMPORT, "JSON"},
    {"bomb '{\"input\": \"' a >log", IMPORT, "16 MiB"},
    {"bomb \"$(log_line 1)\" '\\n' >log", IMPORT, "16 MiB"},
};

START_TEST(runaway_input_is_refused_with_its_cause)
{
    assert_refused(excesses[_i].input, 0, excesses[_i].arguments, excesses[_i].message);
}
END_TEST

START_TEST(a_result_just_within_its_limit_comes_back_whole)
{
    tune_capped(0, "log_line \"[$(items $n %.0f)]\" >log", 2200000, IMPORT);
    tune_capped(0, "true", 0, "export --format autotvm | cmp - log");
}
END_TEST

START_TEST(a_generator_that_never_ends_is_stopped_at_its_limit)
{
    const char *input = "kernel \"'generate': ['yes'], 'build_timeout': 1000,\"";
    assert_contains(tune_capped(1, input, 0, RUN).err, "more than 64 MiB");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, input_at_a_limit_works_and_one_more_is_refused, 0, COUNT_OF(limits));
    tcase_add_loop_test(tests, runaway_input_is_refused_with_its_cause, 0, COUNT_OF(excesses));
    tcase_add_test(tests, a_result_just_within_its_limit_comes_back_whole);
    tcase_add_test(tests, a_generator_that_never_ends_is_stopped_at_its_limit);
}
