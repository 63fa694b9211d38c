// Which variant of a library serves which shape and processor.
#include "tests/support/shipping.h"

#define REFERENCE "'reference': 'plain.c'"
#define COMPLETE REFERENCE ", 'constraints_complete': true"

static void record_step(const struct device *device, const char *shape, int step, double time_ns)
{
    record_trial(device, shape, until_test_ends(xformat("{\"STEP\":%d}", step)), time_ns);
}

static const char *call(const char *sizes)
{
    return shell_expect(0, "./main %s", sizes).out;
}

START_TEST(a_winner_serves_only_its_own_shapes_and_the_default_the_rest)
{
    write_step_kernel(REFERENCE);
    record_step(NULL, "n=64", 4, 10);
    record_step(NULL, "n=4096", 8, 10);
    build_caller("");
    ck_assert_str_eq(call("64 4096 64 63 128 1 99999 0"), "4 8 4 1 1 1 1 none ");
}
END_TEST

START_TEST(complete_constraints_let_the_nearest_admitted_winner_serve)
{
    write_step_kernel(COMPLETE ", 'constraints': ['n % STEP == 0']");
    record_step(NULL, "n=64", 4, 10);
    record_step(NULL, "n=4096", 8, 10);
    build_caller("");
    ck_assert_str_eq(call("8 504 520 524 8000 8001 6"), "4 4 8 4 8 1 1 ");
    assert_lacks(call("$(seq 1 9000) $(seq 1 9000)"), "wrong"); // More than it can remember.
}
END_TEST

START_TEST(a_false_claim_of_completeness_fails_the_build)
{
    write_step_kernel(COMPLETE);
    record_step(NULL, "n=64", 4, 10);
    const char *said = shell_expect(1, "tune build k.json --output libk.a").err;
    assert_contains(said, "the constraints are not complete");
    assert_contains(said, "tune try k.json --shape n=");
    assert_contains(shell_expect(1, "%s", strstr(said, "tune try")).out, "wrong");
    shell_expect(1, "test -e libk.a");
}
END_TEST

START_TEST(a_default_with_an_unstated_assumption_serves_no_untuned_shape)
{
    write_step_kernel(REFERENCE
                      ", 'default': {'STEP': 2}, 'shapes': [{'n': 64}, {'n': 10}, {'n': 9}]");
    record_step(NULL, "n=64", 4, 10);
    const char *said = build_caller("").err;
    assert_contains(said, "serves no untuned shape");
    assert_contains(said, "left out on n=9: it gives a wrong answer");
    ck_assert_str_eq(call("64 10 9 11 12"), "4 2 none none none ");
}
END_TEST

START_TEST(a_shape_that_nothing_serves_aborts_and_says_so)
{
    write_step_kernel("");
    record_step(NULL, "n=64", 4, 10);
    assert_contains(build_caller("").err, "k() aborts on any other shape");
    assert_contains(shell_expect(134, "./main -65").err, "k(n=65): no variant was verified");
}
END_TEST

START_TEST(variants_within_the_tolerance_are_merged)
{
    write_step_kernel("");
    record_step(NULL, "n=64", 4, 100);
    record_step(NULL, "n=64", 2, 102);
    record_step(NULL, "n=128", 8, 100);
    record_step(NULL, "n=128", 2, 101);
    record_step(NULL, "n=256", 8, 100);
    record_step(NULL, "n=256", 2, 110);
    record_step(NULL, "n=32", 2, 100);
    assert_contains(build_caller("").out, "within 2.0%");
    ck_assert_str_eq(call("32 64 128 256"), "2 2 2 8 ");
    build_caller("--tolerance 0");
    ck_assert_str_eq(call("32 64 128 256"), "2 4 8 8 ");
}
END_TEST

START_TEST(a_processor_runs_only_what_its_features_allow_and_prefers_its_own_model)
{
    struct device here;
    device_probe_cpu(&here);
    struct device lesser = {"cpu", "A \"lesser\" ?\?/ model */", here.abi, .features = ""};
    struct device greater = {"cpu", "Greater", here.abi,
                             .features = "sm4 sve2-bitperm tbm xop avx512f"};
    write_step_kernel("'flags': ['-O2', '-march=native']");
    record_step(NULL, "n=64", 4, 10);
    record_step(&lesser, "n=64", 2, 1);
    record_step(&lesser, "n=128", 2, 1);
    record_step(&greater, "n=64", 8, 1);
    record_step(&greater, "n=256", 8, 1);
    assert_contains(build_caller("").out, "Greater");
    ck_assert_str_eq(call("64 128"), "4 2 ");
    assert_lacks(build_caller("--device lesser").out, "Greater");
    ck_assert_str_eq(call("64 128 256"), "2 2 none ");
    build_caller("--device greater");
    ck_assert(strcmp(call("256"), "1 ") == 0 || strstr(here.features, "sve2-bitperm"));
    device_clear(&here);
}
END_TEST

START_TEST(flags_for_another_processor_tune_nothing_for_this_one)
{
    struct device here;
    device_probe_cpu(&here);
    write_step_kernel("'flags': ['-march=native', '-mtune=native']");
    record_step(&(struct device){"cpu", "Elsewhere", here.abi, .features = ""}, "n=64", 2, 1);
    shell_expect(0, "tune emit k.json --device elsewhere --flags k.flags");
    assert_contains(read_file("k.flags"), "-march=");
    assert_lacks(read_file("k.flags"), "native");
    device_clear(&here);
}
END_TEST

START_TEST(a_stale_result_gives_way_to_the_default_or_fails_if_strict)
{
    write_step_kernel("");
    record_step(NULL, "n=64", 4, 10);
    shell_expect(0, "echo '// changed' >> k.c");
    assert_contains(shell_expect(3, "tune build k.json --output libk.a --strict").err, "tune run");
    assert_contains(build_caller("").err, "default configuration");
    ck_assert_str_eq(call("64"), "1 ");
}
END_TEST

#ifdef __x86_64__
// As if the OS saved AMX's tiles: they count as usable just if the kernel has then granted them.
START_TEST(amx_is_used_only_with_the_kernels_permission)
{
    write_file("main.c", "#include <string.h>\n#include <sys/syscall.h>\n#include <unistd.h>\n"
                         "#include \"detection.c\"\n"
                         "int main(void) {\n"
                         "  unsigned long usable = tune_permitted(0x60007), granted = 0;\n"
                         "  syscall(SYS_arch_prctl, 0x1022, &granted);\n"
                         "  return usable != (0x20007 | (granted & 0x40000));\n"
                         "}\n");
    shell_expect(
        0, "sed 's/${MODELS}/\"\"/; s/${NEEDS}/{0, 7, 0, 3, 24, 0x60000},/' '" SOURCE_DIR
           "/results/ship/library/templates/detection.c.in' > detection.c && cc main.c && ./a.out");
}
END_TEST
#endif

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_winner_serves_only_its_own_shapes_and_the_default_the_rest);
    tcase_add_test(tests, complete_constraints_let_the_nearest_admitted_winner_serve);
    tcase_add_test(tests, a_false_claim_of_completeness_fails_the_build);
    tcase_add_test(tests, a_default_with_an_unstated_assumption_serves_no_untuned_shape);
    tcase_add_test(tests, a_shape_that_nothing_serves_aborts_and_says_so);
    tcase_add_test(tests, variants_within_the_tolerance_are_merged);
    tcase_add_test(tests, a_processor_runs_only_what_its_features_allow_and_prefers_its_own_model);
    tcase_add_test(tests, flags_for_another_processor_tune_nothing_for_this_one);
    tcase_add_test(tests, a_stale_result_gives_way_to_the_default_or_fails_if_strict);
#ifdef __x86_64__
    tcase_add_test(tests, amx_is_used_only_with_the_kernels_permission);
#endif
}
