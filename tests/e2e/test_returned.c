// Kernels whose result is the value that they return.
#include "tests/e2e/kernel.h"

#define INPUTS \
    "{'name': 'x', 'type': 'int', 'size': 'n'}, {'name': 'n', 'type': 'int', 'value': 'n'}"
#define SUM "{'name': 'sum', 'type': 'double', 'role': 'return'}"

// With X=2 it misses every other term.
static void write_sum(const char *args, const char *keys)
{
    write_file("k.c", "double k(const int *x, int n) { double sum = 0;\n"
                      "for (int i = 0; i < n; i += X) sum += x[i];\nreturn sum; }\n");
    write_file("plain.c",
               "double k(const int *x, int n) { return n ? *x + k(x + 1, n - 1) : 0; }\n");
    write_file("setup.c", "void setup(int *x, int n) { while (n--) x[n] = n; }\n");
    write_json(
        "k.json",
        until_test_ends(xformat(
            "{'source': 'k.c', 'reference': 'plain.c', 'setup': 'setup.c', 'shape': {'n': 100},"
            " 'knobs': {'X': [1, 2]}, 'args': [%s]%s}",
            args, keys)));
}

START_TEST(the_value_is_checked_and_a_library_passes_it_on)
{
    write_sum(INPUTS ", " SUM, "");
    const cJSON *result = kernel_run(0, "--no-cutoff");
    ck_assert_str_eq(text_at(trial_with(result, 1), "status"), "ok");
    assert_contains(text_at(trial_with(result, 2), "message"), "got 2450, expected 4950");

    write_file("main.c", "#include \"k.h\"\nint main(void) { return k((int[]){3, 4, 5}, 3); }\n");
    shell_expect(0, "tune build k.json --output libk.a --header k.h && cc main.c libk.a");
    shell_expect(12, "./a.out");
}
END_TEST

static const struct {
    const char *args;
    const char *keys;
    const char *message;
} mistakes[] = {
    {SUM ", " INPUTS, "", "args[0]: what the kernel returns is the last arg"},
    {INPUTS ", {'name': 'sum', 'type': 'double', 'role': 'return', 'size': 2}", "",
     "has no \"size\""},
    {INPUTS ", {'name': 'sum', 'type': 'float', 'role': 'return'}", "", "it returns double where"},
    {INPUTS ", " SUM, ", 'language': 'opencl'", "returns nothing"},
    {INPUTS, "", "out, inout or return"},
};

START_TEST(a_mistake_is_named)
{
    write_sum(mistakes[_i].args, mistakes[_i].keys);
    assert_contains(shell_expect(2, "tune run k.json").err, mistakes[_i].message);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_value_is_checked_and_a_library_passes_it_on);
    tcase_add_loop_test(tests, a_mistake_is_named, 0, COUNT_OF(mistakes));
}
