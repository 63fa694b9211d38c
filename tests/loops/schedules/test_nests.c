// Nests of each kind get the schedules that they should, which compute what they do.
#include "tests/support/nest_kinds.h"

START_TEST(has_its_form_and_agrees)
{
    kind_check(&kinds[_i], 2, "cc -O1 -march=native", NULL);
}
END_TEST

static const char *notes_of(const char *body)
{
    struct text notes = {0};
    json_write(&notes, json_at(nest_analyse(&(struct nest){"int", body, 0, false}), "notes"));
    return until_test_ends(text_take(&notes));
}

START_TEST(says_what_it_keeps_and_why)
{
    const char *notes = notes_of("for (int i = 0; i < n; i++)\n"
                                 "    x[i] = z[F[i]];");
    assert_contains(notes, "\"line\":8");
    assert_contains(notes, "a subscript of 'z' is not affine");
    assert_contains(notes_of("for (int i = 0; i < n; i++) for (int j = 0; j < z[i]; j++) x[i]++;"),
                    "the bounds of 'j'");
    assert_contains(notes_of("for (int i = 1; i < n; i++) x[i] = x[i - 1] * 3;"),
                    "depends on an earlier one");
    assert_contains(notes_of("int rand(void); for (int i = 0; i < n; i++) x[i] = rand();"), "rand");
    ck_assert_str_eq(notes_of("for (int i = 0; i < n; i++) x[i] = z[i];"), "[]");
}
END_TEST

START_TEST(the_default_is_the_file_unchanged)
{
    const cJSON *space = nest_analyse(&kinds[0].nest);
    ck_assert_str_eq(text_at(space, "knobs.schedule.0"), "original");
    ck_assert_str_eq(nest_source(space, "{\"schedule\":\"original\"}"), read_file("original.c"));
}
END_TEST

START_TEST(keeps_the_order_of_sums_if_asked_to)
{
    const char *body = "for (int i = 0; i < n; i++) x[0] += z[i];";
    const cJSON *loose = nest_analyse(&(struct nest){"float", body, 1e-4, false});
    ck_assert(cJSON_IsTrue(json_at(loose, "reorders")));
    const cJSON *strict = nest_analyse(&(struct nest){"float", body, 0, false});
    ck_assert_ptr_null(json_at(strict, "knobs")->child);
}
END_TEST

START_TEST(tells_time_steps_from_sizes)
{
    const char *body =
        "for (int k = 0; k < p; k++) for (int i = 1; i < n; i++) x[i] = x[i] / 3 + z[i];";
    const cJSON *repeats = json_at(nest_analyse(&(struct nest){"int", body, 0, false}), "repeats");
    ck_assert_int_eq(cJSON_GetArraySize(repeats), 1);
    ck_assert_str_eq(repeats->child->valuestring, "p");
}
END_TEST

static const cJSON *first_start(const cJSON *space, int vector_bytes, int registers)
{
    struct text request = {0};
    text_format(&request,
                "{\"sizes\":{\"n\":960,\"m\":960,\"p\":64},\"device\":{\"vector_bytes\":%d,"
                "\"vector_registers\":%d},\"plan\":",
                vector_bytes, registers);
    json_write(&request, json_at(space, "plan"));
    text_add(&request, "}");
    write_file("start.json", until_test_ends(text_take(&request)));
    return json_at(json_line(shell_expect(0, "tune-loops start < start.json").out, 0), "0");
}

START_TEST(starts_with_a_tile_that_fills_the_registers)
{
    const cJSON *space = nest_analyse(&kinds[0].nest);
    for (int registers = 16; registers <= 32; registers += 16) {
        const cJSON *start = first_start(space, 2 * registers, registers);
        double vectors = number_at(start, "L7_vectors");
        double sums = number_at(start, "L7_rows") * vectors;
        ck_assert_int_eq(number_at(start, "vector_bytes"), 2 * registers);
        ck_assert(sums > registers / 2.0 && sums + vectors < registers);
    }
}
END_TEST

START_TEST(refuses_another_versions_plan)
{
    write_json("request.json", "{'plan':{'version':'0'},'config':{}}");
    assert_contains(shell_expect(1, "tune-loops source < request.json").err, "another version");
    assert_contains(shell_expect(1, "echo '{' | tune-loops space").err, "tune-loops: ");
    write_json("request.json", "{'function':{'name':'f','source':'x','begin':0,'body':[{'form':'"
                               "for','line':1,'begin':0,'end':1}]}}");
    assert_contains(shell_expect(1, "tune-loops space < request.json").err, "a bad 'form'");
}
END_TEST

START_TEST(a_vector_exponential_is_within_two_units)
{
    const char *type = _i ? "double" : "float";
    char *body = xformat("for (int i = 0; i < 4096; i++) x[i] = %s(z[i]);", _i ? "exp" : "expf");
    const cJSON *space = nest_analyse(&(struct nest){type, until_test_ends(body), 1, false});
    const char *source = nest_source(space, "{\"schedule\":\"derived\"}");
    assert_contains(source, "TUNE_EXP");
    write_file("derived.c", source);
    shell_expect(0,
                 "cc -O2 -march=native -c derived.c && cc -DT=%s derived.o " SOURCE_DIR
                 "/tests/loops/schedules/inputs/exponential.c -o exponential -lm && ./exponential",
                 type);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, has_its_form_and_agrees, 0, (int)kind_count);
    tcase_add_test(tests, says_what_it_keeps_and_why);
    tcase_add_test(tests, the_default_is_the_file_unchanged);
    tcase_add_test(tests, keeps_the_order_of_sums_if_asked_to);
    tcase_add_test(tests, tells_time_steps_from_sizes);
    tcase_add_test(tests, starts_with_a_tile_that_fills_the_registers);
    tcase_add_test(tests, refuses_another_versions_plan);
    tcase_add_loop_test(tests, a_vector_exponential_is_within_two_units, 0, 2);
}
