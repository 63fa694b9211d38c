// The example that is built by rustc.
#include "tests/support/shell.h"

START_TEST(tunes_audits_and_ships)
{
    shell_expect(0, "cp -r '" SOURCE_DIR "/examples/rust/.' .");
    const cJSON *result =
        json_line(shell_expect(0, "tune run histogram.json --trials 3 --no-cutoff --json").out, 0);
    const cJSON *trial;
    ck_assert_int_eq(cJSON_GetArraySize(json_at(result, "trials")), 3);
    cJSON_ArrayForEach(trial, json_at(result, "trials")) {
        ck_assert_str_eq(text_at(trial, "status"), "ok");
    }
    write_file("main.c", "#include \"histogram.h\"\nuint8_t bytes[262144] = {7, 7, 7};\n"
                         "int main(void) { uint32_t counts[256];\n"
                         "histogram(counts, bytes, sizeof bytes); return counts[7]; }\n");
    shell_expect(0, "tune build histogram.json --output libtuned.a --header histogram.h && cc "
                    "main.c libtuned.a");
    shell_expect(3, "./a.out");
}
END_TEST

START_TEST(the_audit_finds_a_forgotten_tail)
{
    shell_expect(0, "cp -r '" SOURCE_DIR "/examples/rust/.' . && "
                    "sed -i 's/in chunks.remainder()/in \\&chunks.remainder()[..0]/' histogram.rs");
    assert_contains(shell_expect(1, "tune try histogram.json TABLES=4 2>&1").out,
                    "'counts' is wrong");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, tunes_audits_and_ships);
    tcase_add_test(tests, the_audit_finds_a_forgotten_tail);
}
