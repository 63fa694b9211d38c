#include "results/formats/reader.h"
#include "tests/results/formats/samples.h"
#include "tests/support/shell.h"

// "CONFIG STATUS [NANOSECONDS]" for each result, then the remarks or the error, a line each.
static const char *read_all(const char *path)
{
    struct text out = {0};
    struct error err;
    struct reader *reader = reader_open(path, &err);
    enum step step = STEP_FAILED;
    while (reader && (step = reader_next(reader, &err)) == STEP_FOUND) {
        const struct entry *entry = &reader->entry;
        text_format(&out, "%s %s", entry->config.data, outcome_status_name(entry->status));
        if (outcome_has_time(entry->status)) {
            text_format(&out, " %.0f", entry_time(entry, UNIT_NANOSECONDS));
        }
        text_add(&out, "\n");
    }
    for (size_t i = 0; reader && i < reader->remarks.count; i++) {
        text_format(&out, "remark: %s\n", reader->remarks.items[i]);
    }
    if (step == STEP_FAILED) {
        ck_assert_int_eq(err.kind, ERROR_INPUT);
        text_format(&out, "error: %s\n", err.message);
    }
    reader_close(reader);
    return until_test_ends(text_take(&out));
}

static const char *read_json(const char *contents)
{
    write_json("file", contents);
    return read_all("file");
}

static const char cache_results[] = "{\"mode\":\"a\",\"x\":1} ok 8230000\n"
                                    "{\"mode\":\"a\",\"x\":2} build_error\n"
                                    "{\"mode\":\"b\",\"x\":4} ok 300000\n";

START_TEST(a_cache_gives_its_names_and_details)
{
    struct error err;
    write_json("file", CACHE);
    struct reader *reader = reader_open("file", &err);
    assert_ok(reader && reader_next(reader, &err) == STEP_FOUND, err);
    ck_assert_str_eq(reader->header.subject.kernel, "blur");
    ck_assert_str_eq(reader->header.subject.device, "Big GPU");
    ck_assert_str_eq(reader->header.subject.shape, "{\"size_0\":640,\"size_1\":480}");
    double samples[4];
    ck_assert_uint_eq(entry_samples(&reader->entry, UNIT_NANOSECONDS, samples, 4), 2);
    ck_assert(samples[1] == 8260000);
    ck_assert(timing_value(&reader->entry.build_time, UNIT_MILLISECONDS) == 70.5);
    ck_assert(reader->entry.measured_at == 1709290800.25);
    reader_close(reader);
}
END_TEST

START_TEST(an_interrupted_cache_is_an_ordinary_file)
{
    ck_assert_str_eq(read_json(CACHE), cache_results);
    ck_assert_str_eq(read_json(CACHE_HEADER CACHE_ENTRIES ","), cache_results);
    ck_assert_str_eq(read_json(CACHE_HEADER), "");
}
END_TEST

START_TEST(every_way_that_a_cache_writes_a_failure_is_a_failure)
{
    static const char *const cases[][2] = {
        {"'time': 'InvalidConfig'", "build_error"},
        {"'time': 'RuntimeFailedConfig'", "crash"},
        {"'time': 'ErrorConfig'", "crash"},
        {"'time': 1e20", "crash"},
        {"'time': NaN", "crash"},
        {"'time': Infinity", "crash"},
        {"'GFLOP/s': 'CompilationFailedConfig'", "build_error"},
        {"'__error__': 'CompilationFailedConfig'", "build_error"},
        {"'time': 0.5, '__error__': 'RuntimeFailedConfig'", "crash"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *cache = xformat(CACHE_HEADER "'1,a': {'x': 1, 'mode': 'a', %s},", cases[i][0]);
        char *expected = xformat("{\"mode\":\"a\",\"x\":1} %s\n", cases[i][1]);
        ck_assert_str_eq(read_json(until_test_ends(cache)), (char *)until_test_ends(expected));
    }
}
END_TEST

START_TEST(a_time_in_quotes_is_a_time)
{
    ck_assert_str_eq(read_json(CACHE_HEADER "'1,a': {'x': 1, 'mode': 'a', 'time': '1.5e-3'},"),
                     "{\"mode\":\"a\",\"x\":1} ok 1500\n");
}
END_TEST

START_TEST(t4_takes_its_unit_from_wherever_it_stands)
{
    ck_assert_str_eq(read_json("{'metadata': {'timeunit': 'miliseconds'}, 'results': [" T4_RESULT(
                         "{'x': 1}", "correct", "2", "") "]}"),
                     "{\"x\":1} ok 2000000\n");
    ck_assert_str_eq(read_json("{'results': [" T4_RESULT("{'x': 1}", "correct", "2",
                                                         "") "], 'metadata': {'timeunit': 's'}}"),
                     "{\"x\":1} ok 2000000000\n");
    ck_assert_str_eq(read_json("{'results': [{'configuration': {'x': 1}, 'invalidity': 'correct', "
                               "'measurements': [{'name': 'TotalDuration', 'value': 2, "
                               "'unit': 'Microseconds'}]}]}"),
                     "{\"x\":1} ok 2000\n");
    assert_contains(read_json("{'results': [" T4_RESULT("{}", "correct", "2", "") "]}"),
                    "ok 2000000\nremark: the file names no unit");
    assert_contains(read_json("{'results': [" T4_RESULT("{}", "correct", "2", "ticks") "]}"),
                    "error: line 1: unknown unit of time 'ticks'");
}
END_TEST

START_TEST(t4_trusts_invalidity_over_the_value)
{
    static const char *const cases[][2] = {
        {"compile", "{} build_error\n"}, {"constraints", "{} build_error\n"},
        {"runtime", "{} crash\n"},       {"timeout", "{} timeout\n"},
        {"correctness", "{} wrong\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *file = xformat("{'results': [" T4_RESULT("{}", "%s", "2", "ms") "]}", cases[i][0]);
        ck_assert_str_eq(read_json(until_test_ends(file)), cases[i][1]);
    }
}
END_TEST

START_TEST(a_log_gives_means_and_failures_in_both_versions)
{
    const char *results = read_json("# a comment\n\n" LOG OLD_LOG_LINE);
    assert_contains(results, "{\"axes\":[1,0],\"hint\":[\"none\",\"vec\"],\"tile\":[-1,4],"
                             "\"unroll\":true} ok 2000000\n");
    assert_contains(results, "true} timeout\n{\"step\":512} ok 500000000\n");
    ck_assert_uint_eq(count_lines(results), 4);
}
END_TEST

START_TEST(gzip_a_byte_order_mark_and_crlf_change_nothing)
{
    const char *expected = read_json(_i ? CACHE : LOG);
    shell_expect(0, "{ printf '\\357\\273\\277'; sed 's/$/\\r/' file; } | gzip > saved");
    ck_assert_str_eq(read_all("saved"), expected);
}
END_TEST

START_TEST(a_file_cut_anywhere_gives_its_whole_results)
{
    const char *whole = _i ? CACHE : "#\n" LOG;
    const char *expected = read_json(whole);
    for (size_t length = _i ? strlen(CACHE_HEADER) : 1; whole[length]; length++) {
        const char *results = read_json(until_test_ends(xstrndup(whole, length)));
        const char *remark = strstr(results, "remark: line ");
        size_t kept = remark ? (size_t)(remark - results) : strlen(results);
        ck_assert_msg(strncmp(results, expected, kept) == 0, "at %zu: %s", length, results);
    }
}
END_TEST

START_TEST(damage_names_its_line)
{
    static const char *const cases[][2] = {
        {"", "the file is empty"},
        {"a,b\n1,2\n", "line 1: this is not the start of"},
        {"{'knobs': {}}", "line 1: this is not the start of"},
        {"\xff\xfe{", "UTF-16"},
        {LOG "{'input': ['llvm'\n" OLD_LOG_LINE, "line 4: not valid JSON"},
        {LOG "junk\n", "line 4: not valid JSON"},
        {LOG "{'input': []}\n", "line 4: the record's input must"},
        {LOG LOG_LINE("int8", "4", "[[1], 0, 0, 0]"), "line 4: an entity must"},
        {LOG_LINE("int8", "[4]", "[[], 0, 0, 0]"), "line 1: the result has neither"},
        {LOG_LINE("int8", "[4]", "[[-1], 0, 0, 0]"), "line 1: the time is negative"},
        {"{'i': [['key', 'llvm'], [[], []]], 'r': [[1], 0, 0, 0]}", "auto-scheduler"},
        {CACHE_HEADER "'1': {'x': 1, 'time': 1},", "line 8: the entry lacks the knob \"mode\""},
        {CACHE_HEADER "'1': {'x': 1, 'mode': 'a', 'time': '1,5'},", "line 8: the time is \"1,5\""},
        {CACHE_HEADER "'0': {'x': 0,\n" CACHE_ENTRIES ",", "line 8: the result is not closed"},
        {CACHE_HEADER "'0': {'x': 0,\n" CACHE_ENTRIES "}\n}", "line 8: the result is not closed"},
        {CACHE "\n" CACHE, "line 12: not valid JSON: expected the end"},
        {"{'results': [\n" T4_RESULT("{}", "fine", "2", "") "]}", "line 2: 'invalidity' must"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(read_json(cases[i][0]), cases[i][1]);
    }
}
END_TEST

// Several times the reader's buffer, with the header last, so that the file is read twice.
START_TEST(a_long_file_is_read_in_pieces)
{
    struct text cache = {0};
    text_add(&cache, "{'cache': {");
    for (int i = 0; i < 20000; i++) {
        text_format(&cache, "%s'%d': {'x': %d, 'time': 1, 'note': '%*s'}\n", i ? "," : "", i, i,
                    i % 300, "");
    }
    text_add(&cache, ",'last': {'time': 1}}, 'tune_params_keys': ['x']}");
    write_json("file", until_test_ends(cache.data));
    shell_expect(0, "gzip -k file && head -c 30000 file.gz > cut.gz");
    const char *results = read_all("file.gz");
    ck_assert_uint_eq(count_lines(results), 20001);
    ck_assert(text_ends_with(results, "{\"x\":19999} ok 1000000\n"
                                      "error: line 20001: the entry lacks the knob \"x\"\n"));
    assert_contains(read_all("cut.gz"), "error: the cache has no list of knobs");
}
END_TEST

START_TEST(gzip_that_is_cut_or_damaged_is_reported)
{
    write_json("file", LOG);
    shell_expect(0, "gzip file && head -c -8 file.gz > cut && (cat cut; echo 1234567) > damaged");
    assert_contains(read_all("cut"), "timeout\nremark: the file is cut short");
    assert_contains(read_all("damaged"), "error: the gzip data is damaged");
}
END_TEST

START_TEST(a_value_past_the_limit_is_refused)
{
    shell_expect(0, "(printf '{\"results\": [\"'; head -c 40000000 /dev/zero | tr '\\0' x) > file");
    assert_contains(read_all("file"), "longer than the limit of 16 MiB");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_cache_gives_its_names_and_details);
    tcase_add_test(tests, an_interrupted_cache_is_an_ordinary_file);
    tcase_add_test(tests, every_way_that_a_cache_writes_a_failure_is_a_failure);
    tcase_add_test(tests, a_time_in_quotes_is_a_time);
    tcase_add_test(tests, t4_takes_its_unit_from_wherever_it_stands);
    tcase_add_test(tests, t4_trusts_invalidity_over_the_value);
    tcase_add_test(tests, a_log_gives_means_and_failures_in_both_versions);
    tcase_add_loop_test(tests, gzip_a_byte_order_mark_and_crlf_change_nothing, 0, 2);
    tcase_add_loop_test(tests, a_file_cut_anywhere_gives_its_whole_results, 0, 2);
    tcase_add_test(tests, damage_names_its_line);
    tcase_add_test(tests, a_long_file_is_read_in_pieces);
    tcase_add_test(tests, gzip_that_is_cut_or_damaged_is_reported);
    tcase_add_test(tests, a_value_past_the_limit_is_refused);
}
