// The files that `tune build` writes, and the kinds of kernel that it takes.
#include "base/machine/cpu.h"
#include "tests/support/shipping.h"

#define OUT "{'name': 'out', 'type': 'int', 'size': 'n', 'role': 'out'}"
#define SIZE "{'name': 'n', 'type': 'int', 'value': 'n'}"

START_TEST(a_shared_library_exports_two_names_and_needs_nothing_of_ours)
{
    write_step_kernel("");
    write_caller();
    record_trial(NULL, "n=64", "{\"STEP\":4}", 10);
    shell_expect(0, "tune build k.json --output libk.so --header k.h && rm tune.db");
    ck_assert_str_eq(shell_expect(0, "nm -DP --defined-only libk.so | cut -d' ' -f1").out,
                     "k\nk_variant\n");
    assert_lacks(shell_expect(0, "objdump -p libk.so | sed -n /NEEDED/p").out, "tune");
    ck_assert_str_eq(shell_expect(0, "cc main.c -L. -lk && LD_LIBRARY_PATH=. ./a.out 64").out,
                     "4 ");
}
END_TEST

START_TEST(equal_inputs_give_equal_bytes_and_leave_the_library_alone)
{
    write_step_kernel("");
    record_trial(NULL, "n=64", "{\"STEP\":4}", 10);
    shell_expect(0, "mkdir 'é b' && cp k.* tune.db 'é b' && tune build k.json --output libk.a");
    shell_expect(0, "tune build 'é b/k.json' --db 'é b/tune.db' --output 'é b/libk.a'");
    shell_expect(0, "cmp libk.a 'é b/libk.a'");
    record_trial(NULL, "n=64", "{\"STEP\":2}", 20);
    assert_contains(shell_expect(0, "tune build k.json --output libk.a").err, "up to date");
}
END_TEST

START_TEST(the_library_provides_what_knobs_decide)
{
    write_file("k.c", "#include <omp.h>\n"
                      "double k(int *out, int n, int step, int *room) {\n"
                      "  for (int i = 0; i < n * step; i++) room[i] = i;\n"
                      "  for (int i = 0; i < n; i++) out[i] = room[i * step] / step;\n"
                      "  return step + omp_get_max_threads() / 10.0 + (unsigned long)room % 64;\n"
                      "}\n");
    write_json("k.json",
               "{'source': 'k.c', 'shape': {'n': 64}, 'knobs': {'step': [1, 3]},"
               "'threads': 'step', 'args': [" OUT ", " SIZE ","
               "{'name': 'step', 'type': 'int', 'value': 'step'},"
               "{'name': 'room', 'type': 'int', 'size': 'n * step', 'role': 'scratch'}]}");
    write_file("main.c", "#include <omp.h>\n#include <stdio.h>\n#include \"k.h\"\n"
                         "int main(void) { int out[64]; double got = k(out, 64, 0, 0);\n"
                         "  printf(\"%g %d %d\", got, out[63], omp_get_max_threads()); }\n");
    record_trial(NULL, "n=64", "{\"step\":3}", 10);
    shell_expect(0, "tune build k.json --output libk.a --header k.h --link-flags k.link");
    ck_assert_str_eq(shell_expect(0, "cc main.c libk.a @k.link && OMP_NUM_THREADS=7 ./a.out").out,
                     "3.3 63 7");
}
END_TEST

// Each variant has its own `width`, set by its own constructor, in a source of its own.
START_TEST(variants_keep_their_globals_and_constructors_apart)
{
    write_file("width.c",
               "int width;\n"
               "__attribute__((constructor)) static void a(void) { width += SPLIT_1; }\n");
    write_file("k.c", "extern int width;\n"
                      "int k(int *out, int n) {\n"
                      "  for (int i = 0; i < SPLIT_0 * width; i++) out[i] = 3 * i + 1;\n"
                      "  return width;\n"
                      "}\n");
    write_json("k.json", "{'source': ['k.c', 'width.c'], 'shape': {'n': 64}, 'flags': '-O2 -flto',"
                         "'constraints_complete': true, 'knobs': {'SPLIT': {'split': 'n'}},"
                         "'args': [" OUT ", " SIZE "]}");
    record_trial(NULL, "n=64", "{\"SPLIT\":[16,4]}", 10);
    record_trial(NULL, "n=30", "{\"SPLIT\":[6,5]}", 10);
    build_caller("");
    ck_assert_str_eq(shell_expect(0, "./main 64 30 68").out, "4 5 none ");
}
END_TEST

START_TEST(a_size_that_any_kind_of_knob_depends_on_is_kept_fixed)
{
    write_file("k.c", "int k(int *out, int n) {\n"
                      "  for (int i = 0; i < n; i++) out[i] = 3 * i + 1;\n"
                      "  return ORDER_0;\n"
                      "}\n");
    write_json("k.json", "{'source': 'k.c', 'shape': {'n': 64}, 'constraints_complete': true,"
                         "'knobs': {'ORDER': {'reorder': '[n, 1]'}}, 'args': [" OUT ", " SIZE "]}");
    build_caller("");
    ck_assert_str_eq(shell_expect(0, "./main 68").out, "none ");
}
END_TEST

START_TEST(a_generated_kernel_serves_only_the_shape_that_it_was_written_for)
{
    write_file("write.sh", "#!/bin/sh\nn=$(sed 's/.*\"n\":\\([0-9]*\\).*/\\1/')\n"
                           "echo \"int k(int *out, int n) {"
                           "for (int i = 0; i < $n; i++) out[i] = 3 * i + 1; return $n; }\"\n");
    write_json("k.json", "{'name': 'k', 'generate': ['./write.sh'], 'shapes': [{'n': 5}, {'n': 6}],"
                         "'constraints_complete': true, 'knobs': {'A': [1]},"
                         "'args': [" OUT ", " SIZE "]}");
    build_caller("");
    ck_assert_str_eq(shell_expect(0, "./main 5 6 7").out, "5 6 none ");
}
END_TEST

static const struct {
    const char *command;
    const char *message;
} mistakes[] = {
    {"tune build k.json", "--output"},
    {"tune build k.json --output k.c", "ends in .a or .so"},
    {"tune build other --output libk.a", "no file 'other'"},
    {"tune build k.json --output libk.a --tolerance 2,5", "percentage"},
    {"tune build k.json --output k.dll --target x86_64-w64-mingw32", "must name its devices"},
    {"tune build k.json --output libk.a --target vax", "cannot build for 'vax'"},
    {"tune build k.json --output libk.a --header plain.c", "was not written by tune"},
    {"tune build k.json --output libk.a --db k.c", "k.c"},
    {"sed -i 's/\"n\": 64/&, \"M\": 1/' k.json && "
     "tune build k.json --output libk.a --shape M=1 --shape M=2",
     "differ in M, which no argument passes"},
};

START_TEST(a_mistake_is_named_and_nothing_is_written)
{
    write_step_kernel("");
    assert_contains(shell_expect(2, "%s", mistakes[_i].command).err, mistakes[_i].message);
    ck_assert_str_eq(shell_expect(0, "ls").out, "k.c\nk.json\nplain.c\n");
}
END_TEST

// Each makes a file of the user's, which the command is then asked to write.
static const struct {
    const char *make;
    const char *file;
    const char *command;
} slips[] = {
    {"cc -c own.c && ar rc libk.a own.o", "libk.a", "build k.json --output libk.a"},
    {"cc -shared -fPIC own.c -o libk.so", "libk.so", "build k.json --output libk.so"},
    {"echo k_variant > libk.a", "libk.a", "build k.json --output libk.a"},
    {"cc -c own.c", "own.o", "emit k.json --or-default --object own.o"},
    {"echo -O2 > k.link", "k.link", "build k.json --output libnew.a --link-flags k.link"},
    {"printf 'all: \\\\\\n  /bin/sh\\n\\techo\\n' > Makefile", "Makefile",
     "build k.json --output libnew.a --depfile Makefile"},
};

START_TEST(a_file_that_tune_did_not_write_is_kept)
{
    write_step_kernel("");
    write_file("own.c", "int k_variant(int);\nint mask_variant(void) { return k_variant(1); }\n");
    shell_expect(0, "%s && cp %s before", slips[_i].make, slips[_i].file);
    assert_contains(shell_expect(2, "tune %s", slips[_i].command).err, "was not written by tune");
    shell_expect(0, "cmp before %s && test ! -e libnew.a", slips[_i].file);
}
END_TEST

START_TEST(its_own_files_are_replaced_even_when_stripped)
{
    const char *make = "tune build k.json --output libk.so --depfile 'k: #.d' --db 'a $b.db' && "
                       "tune emit k.json --or-default --object k.o";
    write_step_kernel("");
    shell_expect(0, "%s && strip libk.so && cp libk.so before && echo '//' >> k.c", make);
    shell_expect(0, "%s && ! cmp before libk.so", make);
}
END_TEST

START_TEST(scratch_is_aligned_and_filled_as_the_spec_says)
{
    write_file("k.c", "int k(int *out, int n, int *a, float *b) {\n"
                      "  for (int i = 0; i < n; i++) out[i] = a[i * STEP] + b[i] / 2.5f;\n"
                      "  return STEP + (unsigned long)a % 4096;\n"
                      "}\n");
    write_json(
        "k.json",
        "{'source': 'k.c', 'shape': {'n': 64}, 'knobs': {'STEP': [1, 3]}, 'args': [" OUT ", " SIZE
        ","
        "{'name': 'a', 'type': 'int', 'size': 'n * STEP', 'role': 'scratch', 'align': 4096,"
        " 'fill': '2 * n'},"
        "{'name': 'b', 'type': 'float', 'size': 'n * STEP', 'role': 'scratch', 'fill': 2.5}]}");
    write_file("main.c", "#include <stdio.h>\n#include \"k.h\"\n"
                         "int main(void) { int out[64], got = k(out, 64, 0, 0);\n"
                         "  printf(\"%d %d\", got, out[63]); }\n");
    record_trial(NULL, "n=64", "{\"STEP\":3}", 10);
    shell_expect(0, "tune build k.json --output libk.a --header k.h && cc main.c libk.a");
    ck_assert_str_eq(shell_expect(0, "./a.out").out, "3 129");
}
END_TEST

START_TEST(features_describes_this_machine_and_this_build)
{
    struct device here;
    device_probe_cpu(&here);
    const cJSON *facts = json_line(shell_expect(0, "tune features --json").out, 0);
    ck_assert_str_eq(text_at(facts, "device"), until_test_ends(device_kind(&here)));
    ck_assert(cpu_features_contain(here.features, text_at(facts, "features.0")));
    ck_assert(!cpu_features_contain(here.features, text_at(facts, "lacks.0")));
    assert_contains(shell_expect(0, "tune features").out, text_at(facts, "compilers.c"));
    assert_contains(shell_expect(0, "PATH= $(command -v tune) features").out, "c: not installed");
    device_clear(&here);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_shared_library_exports_two_names_and_needs_nothing_of_ours);
    tcase_add_test(tests, equal_inputs_give_equal_bytes_and_leave_the_library_alone);
    tcase_add_test(tests, the_library_provides_what_knobs_decide);
    tcase_add_test(tests, variants_keep_their_globals_and_constructors_apart);
    tcase_add_test(tests, a_size_that_any_kind_of_knob_depends_on_is_kept_fixed);
    tcase_add_test(tests, a_generated_kernel_serves_only_the_shape_that_it_was_written_for);
    tcase_add_loop_test(tests, a_mistake_is_named_and_nothing_is_written, 0, COUNT_OF(mistakes));
    tcase_add_loop_test(tests, a_file_that_tune_did_not_write_is_kept, 0, COUNT_OF(slips));
    tcase_add_test(tests, its_own_files_are_replaced_even_when_stripped);
    tcase_add_test(tests, scratch_is_aligned_and_filled_as_the_spec_says);
    tcase_add_test(tests, features_describes_this_machine_and_this_build);
}
