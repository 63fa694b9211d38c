// A hand-over audits what the store has not, and says what the kernel assumes.
#include "tests/support/shipping.h"

#define REFERENCE "'reference': 'plain.c'"

// STEP=8 and STEP=4 forget the tail, which only other run-time sizes show.
static void record_unaudited_steps(const struct device *device)
{
    record_unaudited(device, "n=64", "{\"STEP\":8}", 10);
    record_unaudited(device, "n=64", "{\"STEP\":4}", 20);
    record_unaudited(device, "n=64", "{\"STEP\":1}", 30);
}

START_TEST(a_lookup_marks_what_is_not_audited)
{
    write_step_kernel("");
    record_trial(NULL, "n=64", "{\"STEP\":1}", 10);
    record_unaudited(NULL, "n=64", "{\"STEP\":4}", 20);
    const char *lines = shell_expect(0, "tune best k.json --top 2 --json").out;
    ck_assert(cJSON_IsTrue(json_at(json_line(lines, 0), "audited")));
    ck_assert(cJSON_IsFalse(json_at(json_line(lines, 1), "audited")));
    lines = shell_expect(0, "tune best k.json --top 2").out;
    assert_contains(lines, "STEP=1\n");
    assert_contains(lines, "STEP=4  (not audited)\n");
}
END_TEST

static const char *const handovers[][2] = {
    {"tune best k.json --cflags", "-DSTEP=1\n"},
    {"tune emit k.json", "#define STEP 1\n"},
    {"tune build k.json --output libk.a", "STEP=1   best"},
};

START_TEST(what_fails_gives_way_to_the_next_best_and_no_store_changes)
{
    write_step_kernel(REFERENCE);
    record_unaudited_steps(NULL);
    shell_expect(0, "cp tune.db before.db");
    struct ran ran = shell_expect(0, "%s", handovers[_i][0]);
    assert_contains(ran.out, handovers[_i][1]);
    assert_contains(ran.err, "STEP=8 fails the audit");
    assert_contains(ran.err, "STEP=4 fails the audit");
    assert_lacks(ran.err, "not audited");
    shell_expect(0, "cmp tune.db before.db");
}
END_TEST

START_TEST(there_is_no_answer_if_all_fail)
{
    write_step_kernel("");
    record_unaudited(NULL, "n=64", "{\"STEP\":8}", 10);
    assert_contains(shell_expect(3, "tune best k.json --cflags").err, "every result for k fails");
    assert_contains(shell_expect(0, "tune emit k.json --or-default").out, "#define STEP 1\n");
    shell_expect(3, "tune build k.json --output libk.a --strict");
}
END_TEST

START_TEST(without_the_device_the_answer_is_said_not_to_be_audited)
{
    struct device here;
    device_probe_cpu(&here);
    write_step_kernel("");
    record_unaudited_steps(&(struct device){"cpu", "Elsewhere", here.abi, .features = ""});
    struct ran ran = shell_expect(0, "tune emit k.json --device elsewhere");
    assert_contains(ran.out, "#define STEP 8\n");
    assert_contains(ran.out, "not audited");
    assert_contains(ran.err, "not audited");
    device_clear(&here);
}
END_TEST

START_TEST(a_variant_is_merged_only_where_it_passes)
{
    write_step_kernel("'shapes': [{'n': 64}, {'n': 128}]");
    record_trial(NULL, "n=64", "{\"STEP\":2}", 100);
    record_trial(NULL, "n=128", "{\"STEP\":4}", 100);
    record_unaudited(NULL, "n=64", "{\"STEP\":8}", 101);
    record_unaudited(NULL, "n=128", "{\"STEP\":8}", 101);
    assert_contains(build_caller("").err, "STEP=8 fails the audit on n=128");
    ck_assert_str_eq(shell_expect(0, "./main 64 128").out, "2 4 ");
}
END_TEST

// The kernel needs an even n, which the constraints need not say: a knob's values depend on it.
START_TEST(a_size_that_a_library_keeps_fixed_does_not_refute_its_constraints)
{
    write_file("k.c", "void k(int m, int n, int *out) { if (n % 2) __builtin_trap();"
                      "for (int i = 0; i < m * n; i++) out[i] = i + 0 * T; }\n");
    write_json("k.json",
               "{'source': 'k.c', 'shape': {'m': 4, 'n': 8}, 'constraints_complete': true,"
               "'knobs': {'T': '[t for t in [1, 2] if n % t == 0]'}, 'args': ["
               "{'name': 'm', 'type': 'int', 'value': 'm'},"
               "{'name': 'n', 'type': 'int', 'value': 'n'},"
               "{'name': 'out', 'type': 'int', 'size': 'm * n', 'role': 'out'}]}");
    shell_expect(0, "tune run k.json");
    assert_lacks(shell_expect(0, "tune build k.json --output libk.a").err, "aborts on any other");
}
END_TEST

// The default, which stands in for a reference, must not get the winner's flags.
START_TEST(a_flag_that_a_knob_chooses_is_audited_against_the_defaults)
{
    write_file("k.c", "void k(int *out) { *out = ANSWER; }\n");
    write_json("k.json", "{'source': 'k.c', 'shape': {'n': 1}, 'flags': ['-DANSWER={A}'],"
                         "'knobs': {'A': [1, 2]},"
                         "'args': [{'name': 'out', 'type': 'int', 'size': 1, 'role': 'out'}]}");
    record_unaudited(NULL, "n=1", "{\"A\":2}", 10);
    assert_contains(shell_expect(0, "tune build k.json --output libk.a").err,
                    "A=2 fails the audit");
}
END_TEST

START_TEST(each_handover_states_what_the_kernel_and_the_spec_assume)
{
    write_step_kernel(REFERENCE ", 'reentrant': false, 'constraints': ['n % STEP == 0']");
    shell_expect(0, "sed -i 's/\"role\": \"out\"/&, \"align\": 32/' k.json");
    record_trial(NULL, "n=64", "{\"STEP\":4}", 10);
    const char *const said[] = {
        shell_expect(0, "tune best k.json --cflags").err,
        shell_expect(0, "tune emit k.json").out,
        shell_expect(0, "tune build k.json --output libk.a --header k.h").err,
        read_file("k.h"),
    };
    for (size_t i = 0; i < COUNT_OF(said); i++) {
        assert_contains(said[i], "out is aligned to 32 bytes");
        assert_contains(said[i], "only one thread calls it at a time");
    }
    assert_contains(said[0], "n % STEP == 0, where STEP=4");
    assert_contains(said[1], "n % STEP == 0, where STEP=4");
}
END_TEST

START_TEST(a_constraint_that_is_not_in_a_list_is_stated_too)
{
    write_step_kernel("'constraints': 'n % STEP == 0'");
    record_trial(NULL, "n=64", "{\"STEP\":4}", 10);
    assert_contains(shell_expect(0, "tune emit k.json").out, "n % STEP == 0, where STEP=4");
}
END_TEST

START_TEST(what_the_default_fails_too_is_stated_as_an_assumption)
{
    write_step_kernel(REFERENCE ", 'default': {'STEP': 2}");
    record_unaudited(NULL, "n=64", "{\"STEP\":2}", 10);
    struct ran ran = shell_expect(0, "tune emit k.json");
    assert_contains(ran.out, "#define STEP 2\n");
    assert_contains(ran.out, "   assumes  ");
    assert_contains(ran.err, "the kernel assumes: ");
    build_caller("");
    assert_contains(read_file("k.h"), "   assumes  ");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_lookup_marks_what_is_not_audited);
    tcase_add_loop_test(tests, what_fails_gives_way_to_the_next_best_and_no_store_changes, 0,
                        COUNT_OF(handovers));
    tcase_add_test(tests, there_is_no_answer_if_all_fail);
    tcase_add_test(tests, without_the_device_the_answer_is_said_not_to_be_audited);
    tcase_add_test(tests, a_variant_is_merged_only_where_it_passes);
    tcase_add_test(tests, a_size_that_a_library_keeps_fixed_does_not_refute_its_constraints);
    tcase_add_test(tests, a_flag_that_a_knob_chooses_is_audited_against_the_defaults);
    tcase_add_test(tests, each_handover_states_what_the_kernel_and_the_spec_assume);
    tcase_add_test(tests, a_constraint_that_is_not_in_a_list_is_stated_too);
    tcase_add_test(tests, what_the_default_fails_too_is_stated_as_an_assumption);
}
