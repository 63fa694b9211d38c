// One configuration serves all of a spec's shapes.
#include "tests/support/shipping.h"

// Its score is least where X is n, so each shape alone would choose another X.
static void write_command(const char *shapes, const char *members)
{
    write_file("k.sh", "echo score $((($1 - $2) * ($1 - $2)))\necho gap=$(($1 - $2))\n");
    write_json("k.json",
               until_test_ends(xformat(
                   "{'name': 'k', 'language': 'command', 'run': ['sh', 'k.sh', '{X}', '{n}'],"
                   "'objective': {'name': 'score', 'pattern': 'score ([0-9]+)'},"
                   "'knobs': {'X': [1, 2, 3, 4, 5]}, 'winner': 'shared', 'shapes': %s%s}",
                   shapes, members)));
}

static const struct {
    const char *shapes;
    const char *members;
    int winner;
    int total;
    int trials;
} totals[] = {
    {"[{'n': 1}, {'n': 5}]", "", 3, 8, 5},
    {"[{'n': 1}, {'n': 5, 'weight': 3}]", "", 4, 12, 5},
    {"'shapes.csv'", "", 2, 12, 5},
    {"[{'n': 5, 'weight': 9}, {'n': 2}]", ", 'constraints': ['X <= n']", 2, 81, 2},
    {"[{'n': 1}, {'n': 5}]", ", 'metrics': ['gap'], 'limits': ['gap <= 1']", 2, 10, 5},
    {"[{'n': 1}, {'n': 5}]", ", 'metrics': ['gap'], 'limits': ['gap >= -1']", 4, 10, 5},
};

START_TEST(the_search_minimises_the_weighted_total)
{
    write_file("shapes.csv", "n,weight\n1,3\n5,1\n");
    write_command(totals[_i].shapes, totals[_i].members);
    struct ran ran = shell_expect(0, "tune run k.json --strategy exhaustive --json");
    ck_assert_uint_eq(count_lines(ran.out), 1);
    const cJSON *task = json_line(ran.out, 0);
    ck_assert_int_eq(number_at(task, "best.config.X"), totals[_i].winner);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(task, "trials")), totals[_i].trials);
    static const char *const lookups[] = {"k.json", "k", "k.json --shape n=5", "k --shape n=5"};
    for (size_t i = 0; i < COUNT_OF(lookups); i++) {
        ran = shell_expect(0, "tune best %s --json", lookups[i]);
        ck_assert_uint_eq(count_lines(ran.out), 1);
        const cJSON *answer = json_line(ran.out, 0);
        ck_assert_str_eq(text_at(answer, "match"), "exact");
        ck_assert_int_eq(number_at(answer, "config.X"), totals[_i].winner);
        ck_assert_int_eq(number_at(answer, "value"), totals[_i].total);
    }
}
END_TEST

// STEP 8 is the quickest, and forgets a tail on the second shape alone.
static void write_kernel(const char *body, const char *members)
{
    write_file("k.c", until_test_ends(
                          xformat("void k(int *out, int n) {\n"
                                  "  for (volatile int i = 0; i < 200000 / STEP / STEP; i++) {}\n"
                                  "  %s\n}\n",
                                  body)));
    write_json(
        "k.json",
        until_test_ends(xformat(
            "{'source': 'k.c', 'shapes': [{'n': 64}, {'n': 36}], 'winner': 'shared',"
            "'knobs': {'STEP': [1, 4, 8]}, 'args': [{'name': 'out', 'type': 'int', 'size': 'n',"
            "'role': 'out'}, {'name': 'n', 'type': 'int', 'value': 'n'}]%s}",
            members)));
}

static const struct {
    const char *body;
    const char *members;
} faulty_on_one_shape[] = {
    {"for (int i = 0; i < n / STEP * STEP; i++) out[i] = i;", ", 'constraints': ['n % 4 == 0']"},
    // Only the audit reads beside a guard page.
    {"for (int i = 0; i < n; i++) out[i] = i;\n"
     "if (STEP == 8 && n == 36) (void)((volatile int *)out)[n];",
     ", 'constraints': ['n == 36 or n == 64']"},
};

START_TEST(a_candidate_that_fails_on_one_shape_cannot_win)
{
    write_kernel(faulty_on_one_shape[_i].body, faulty_on_one_shape[_i].members);
    struct ran ran = shell_expect(0, "tune run k.json --strategy exhaustive");
    assert_contains(ran.out, "k over 2 shapes");
    assert_contains(ran.out, "winner    STEP=4");
    assert_contains(ran.out, "n=36");
    assert_contains(shell_expect(1, "tune try k.json STEP=8").out, "n=36");
}
END_TEST

START_TEST(builds_need_no_shape)
{
    write_kernel("for (int i = 0; i < n; i++) out[i] = STEP ? i : 0;", "");
    shell_expect(0, "tune run k.json --strategy exhaustive");
    ck_assert_str_eq(shell_expect(0, "tune best k.json --cflags").out, "-DSTEP=8\n");
    assert_contains(shell_expect(0, "tune emit k.json").out, "#define STEP 8\n");
    assert_contains(shell_expect(0, "tune show k.json --shape n=36").out, "k over 2 shapes");
    assert_contains(shell_expect(0, "tune list").out, "2 shapes");
    struct ran built = shell_expect(0, "tune build k.json --output libk.a");
    assert_contains(built.out, "n=64; n=36");
    write_file("main.c", "void k(int *, int);\n"
                         "int main(void) { int out[36]; k(out, 36); return out[35] != 35; }\n");
    write_file("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p C)\n"
                                 "find_package(Tune REQUIRED)\nadd_executable(p main.c k.c)\n"
                                 "tune_apply(p SPEC k.json STRICT)\n");
    shell_expect(0, "cmake -B b -G Ninja -DTune_DIR='" BUILD_DIR "' && cmake --build b && b/p");

    shell_expect(0, "sed -i 's/\"n\": 36/&, \"weight\": 2/' k.json");
    shell_expect(3, "tune best k.json");
    assert_contains(shell_expect(0, "tune emit k.json").err, "keeping STEP=8");
    assert_contains(shell_expect(0, "tune check k.json").out, "other shapes or weights");
}
END_TEST

START_TEST(macros_leave_out_what_the_shapes_differ_in)
{
    write_file("k.c", "void k(int *out) { for (int i = 0; i < N; i++) out[i] = i + M + 0 * B; }\n");
    write_json("k.json", "{'source': 'k.c', 'shape': {'M': 2, 'N': 4}, 'shapes': [{}, {'N': 9}],"
                         "'winner': 'shared', 'knobs': {'B': [1]},"
                         "'args': [{'name': 'out', 'type': 'int', 'size': 'N', 'role': 'out'}]}");
    shell_expect(0, "tune run k.json");
    ck_assert_str_eq(shell_expect(0, "tune best k.json --cflags").out, "-DB=1 -DM=2\n");
    ck_assert_str_eq(shell_expect(0, "tune best k.json --shape N=9 --cflags").out,
                     "-DB=1 -DM=2 -DN=9\n");
    assert_contains(shell_expect(2, "tune emit k.json --object k.o").err, "differ in N");
    assert_contains(shell_expect(2, "tune run k.json --shape N=9").err, "leave out --shape");
}
END_TEST

START_TEST(a_knob_that_follows_the_shape_is_refused)
{
    write_json("k.json", "{'shapes': [{'n': 4}, {'n': 6}], 'winner': 'shared',"
                         "'knobs': {'T': {'split': 'n', 'parts': 2}}}");
    assert_contains(shell_expect(2, "tune space k.json").err, "the shapes differ in n");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_search_minimises_the_weighted_total, 0, COUNT_OF(totals));
    tcase_add_loop_test(tests, a_candidate_that_fails_on_one_shape_cannot_win, 0,
                        COUNT_OF(faulty_on_one_shape));
    tcase_add_test(tests, builds_need_no_shape);
    tcase_add_test(tests, macros_leave_out_what_the_shapes_differ_in);
    tcase_add_test(tests, a_knob_that_follows_the_shape_is_refused);
}
