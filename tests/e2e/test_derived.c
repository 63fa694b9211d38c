// A plain function, from `tune run FILE.c` to the file that replaces it.
#include "tests/support/farm.h"

#define KERNEL "'my src/product.c' --entry multiply --include headers"

// A program whose kernel is static, and which prints a sum of its outputs.
static void write_program(void)
{
    write_file("headers/real.h", "typedef int real;\n");
    write_file("my src/sizes.h", "#define N 67\n");
    write_file("my src/product.c",
               "\xef\xbb\xbf#include <real.h>\r\n#include <stdio.h>\r\n#include \"sizes.h\"\r\n"
               "static void multiply(real c[N][N], real a[N][N], real b[N][N]) {\r\n"
               "    for (int i = 0; i < N; i++)\r\n"
               "        for (int j = 0; j < N; j++) {\r\n"
               "            c[i][j] = 0;\r\n"
               "            for (int k = 0; k < N; k++) c[i][j] += a[i][k] * b[k][j];\r\n"
               "        }\r\n"
               "}\r\n"
               "int main(void) {\r\n"
               "    static real a[N][N], b[N][N], c[N][N];\r\n"
               "    for (int i = 0; i < N * N; i++) a[i / N][i % N] = b[i % N][i / N] = i % 11;\r\n"
               "    multiply(c, a, b);\r\n"
               "    long sum = 0;\r\n"
               "    for (int i = 0; i < N * N; i++) sum += (long)c[i / N][i % N] * (i % 7);\r\n"
               "    printf(\"%ld\\n\", sum);\r\n"
               "}\r\n");
}

static void expect_no_failures(const cJSON *result)
{
    const cJSON *trial;
    cJSON_ArrayForEach(trial, json_at(result, "trials")) {
        ck_assert_msg(!cJSON_HasObjectItem(trial, "message") ||
                          strcmp(text_at(trial, "status"), "slow") == 0,
                      "%s", text_at(trial, "message"));
    }
    ck_assert(cJSON_IsTrue(json_at(result, "best.audited")));
}

START_TEST(a_run_leaves_a_file_that_replaces_the_original)
{
    write_program();
    write_file("product.tuned.c", "// Mine.\n");
    struct ran ran = shell_expect(0, "tune run " KERNEL " --trials 3 --json");
    expect_no_failures(json_line(ran.out, 0));
    ck_assert_str_eq(read_file("product.tuned.c"), "// Mine.\n");
    assert_contains(ran.err, "Wrote product.tuned-2.c");
    write_file("messages", ran.err);
    shell_expect(0, "eval \"$(grep -- '-c product.tuned-2.c' messages)\" && cc product.tuned-2.o");
    ck_assert_str_eq(shell_expect(0, "./a.out").out,
                     shell_expect(0, "cc -Iheaders 'my src/product.c' -o plain && ./plain").out);

    shell_expect(0, "tune emit " KERNEL " --source --output out.c --flags out.flags &&"
                    " cmp out.c product.tuned-2.c && cc @out.flags out.c");
    assert_contains(
        shell_expect(2, "tune emit " KERNEL " --source --output 'my src/product.c'").err,
        "not written by tune");
    assert_contains(shell_expect(0, "tune show " KERNEL).out, "3 trials");
    shell_expect(0, "tune best " KERNEL " && tune best product_multiply");
    shell_expect(1, "grep -q 'typedef\\|for (int' tune.db");

    write_file("advice", shell_expect(2, "tune best " KERNEL " --cflags").err);
    shell_expect(0, "eval \"$(sed -n 's/.*as C: //p' advice)\" && test -s multiply.tuned.c");
}
END_TEST

START_TEST(a_farm_gets_the_analysis_with_the_job)
{
    write_program();
    farm_start_server("");
    farm_start_worker("");
    expect_no_failures(
        json_line(shell_expect(0, "tune run " KERNEL " --trials 2 --json" JOIN).out, 0));
    assert_contains(read_file("product.tuned.c"), "static void multiply");
}
END_TEST

START_TEST(each_value_of_a_macro_has_its_own_schedules)
{
    write_file("k.c", "void k(int n, int *restrict y, const int *restrict x) {\n"
                      "    for (int r = 0; r < TAPS; r++)\n"
                      "        for (int i = 0; i < n; i++) y[i] ^= x[i + r];\n"
                      "}\n");
    write_json("k.json",
               "{'source': 'k.c', 'schedule': 'auto', 'shape': {'n': 500, 'TAPS': 3},"
               " 'shapes': [{}, {'TAPS': 5}], 'args': [{'name': 'n', 'type': 'int', 'value': 'n'},"
               " {'name': 'y', 'type': 'int', 'size': 'n', 'role': 'inout'},"
               " {'name': 'x', 'type': 'int', 'size': 'n + TAPS'}]}");
    struct ran ran = shell_expect(0, "tune run k.json --trials 2 --json");
    expect_no_failures(json_line(ran.out, 0));
    expect_no_failures(json_line(ran.out, 1));
    assert_contains(shell_expect(0, "tune emit k.json --shape TAPS=5 --source").out,
                    "#define TAPS 5\n");
    write_file("main.c", "#include \"k.h\"\nint x[505] = {[4] = 7}, y[500];\n"
                         "int main(void) { k(500, y, x); return y[0]; }\n");
    shell_expect(0, "tune build k.json --shape TAPS=5 --output libk.a --header k.h &&"
                    " cc main.c libk.a");
    shell_expect(7, "./a.out");
}
END_TEST

START_TEST(a_function_with_nothing_to_schedule_gets_a_sweep_of_flags)
{
    write_file("steps.c", "void steps(unsigned out[1], const unsigned in[1]) {\n"
                          "    unsigned count = 0, x = in[0];\n"
                          "    while (x) x &= x - 1, count += x;\n"
                          "    out[0] = count;\n"
                          "}\n");
    struct ran ran = shell_expect(0, "tune run steps.c --trials 2");
    assert_contains(ran.out, "TUNE_OPTIMISE=");
    assert_contains(ran.err, "steps.c:3: ");
    shell_expect(0, "tune best steps.c --cflags && cc -c steps.tuned.c");
}
END_TEST

START_TEST(a_long_kernel_is_searched_on_fewer_steps_and_confirmed_on_all)
{
    write_file("k.c", "void k(int steps, int n, float *restrict y, const float *restrict x) {\n"
                      "    for (int t = 0; t < steps; t++)\n"
                      "        for (int i = 0; i < n; i++) y[i] = y[i] / 2 + x[i] / 4;\n"
                      "}\n");
    write_json("k.json", "{'source': 'k.c', 'schedule': 'auto', 'shape': {'steps': 200000, 'n': "
                         "1000}, 'args': [{'name': 'steps', 'type': 'int', 'value': 'steps'},"
                         " {'name': 'n', 'type': 'int', 'value': 'n'},"
                         " {'name': 'y', 'type': 'float', 'size': 'n', 'role': 'inout'},"
                         " {'name': 'x', 'type': 'float', 'size': 'n'}]}");
    struct ran ran = shell_expect(0, "tune run k.json --trials 2 --json");
    const cJSON *result = json_line(ran.out, 0);
    expect_no_failures(result);
    ck_assert_double_eq(number_at(result, "shape.steps"), 200000);
    assert_contains(text_at(result, "stopped"), "after 2 trials on n=1000,steps=");
    ck_assert_uint_eq(count_lines(shell_expect(0, "tune list --json").out), 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_run_leaves_a_file_that_replaces_the_original);
    tcase_add_test(tests, a_farm_gets_the_analysis_with_the_job);
    tcase_add_test(tests, each_value_of_a_macro_has_its_own_schedules);
    tcase_add_test(tests, a_function_with_nothing_to_schedule_gets_a_sweep_of_flags);
    tcase_add_test(tests, a_long_kernel_is_searched_on_fewer_steps_and_confirmed_on_all);
}
