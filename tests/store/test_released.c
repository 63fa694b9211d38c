// Stores as earlier releases wrote them. A new schema adds a folder beside schema-1.
#include <sqlite3.h>

#include "tests/support/farm.h"

#define DB " --db state/tune.db"

static void restore(const char *more_sql)
{
    shell_expect(0, "cp '" SOURCE_DIR "'/tests/store/schema-1/* . && mkdir -p state/files");
    sqlite3 *db;
    ck_assert_int_eq(sqlite3_open("state/tune.db", &db), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(db, read_file("store.sql"), NULL, NULL, NULL), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(db, more_sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

static const struct {
    const char *command;
    const char *output;
} answers[] = {
    {"best k.json --device epyc --json", "{\"match\":\"exact\",\"config\":{"},
    {"best k.json --device epyc --json", "\"time_ns\":1085057"},
    {"best k --device epyc --cflags", "-DT_0=4 -DT_1=1"},
    {"best k.json --device epyc --shape N=2 --json", "\"from_shape\":{\"N\":4}"},
    {"best gain --json", "\"value\":12,"},
    {"best blur --json", "\"time_ns\":8230000"},
    {"best dense --json", "\"verified\":false"},
    {"list", "stale: measured anew"},
    {"list", "doubted"},
    {"show k --device epyc --shape N=4", "five does not build"},
    {"export k --device epyc --shape N=4 --format t4", "2.070678"},
    {"export blur --format t4", "8.26"},
    {"export dense --format autotvm", "\"result\": [[0.001, 0.003], 0, 1.0, 1600000000]"},
};

START_TEST(answers_as_it_did_whether_a_store_or_a_snapshot)
{
    restore(_i ? "INSERT INTO snapshot VALUES (1)" : "");
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        assert_contains(shell_expect(0, "tune %s" DB, answers[i].command).out, answers[i].output);
    }
    shell_expect(3, "tune best k.json --device epyc --shape N=8 --exact" DB);
}
END_TEST

START_TEST(every_trial_is_there_and_survives_a_merge)
{
    restore("");
    shell_expect(0, "tune merge state/tune.db --db copy.db");
    const char *statuses = "grep -oE ',(ok|slow|wrong|crash|timeout|build_error),' | sort | "
                           "uniq -c | xargs";
    ck_assert_str_eq(
        shell_expect(0, "tune export --format csv %s | %s", _i ? "--db copy.db" : DB, statuses).out,
        "2 ,build_error, 1 ,crash, 9 ,ok, 1 ,slow, 1 ,timeout, 2 ,wrong,\n");
}
END_TEST

START_TEST(a_record_that_it_holds_is_still_a_duplicate)
{
    restore("");
    shell_expect(0, "tune export dense --format autotvm >dense.log" DB);
    assert_contains(shell_expect(0, "tune import dense.log --json" DB).out, "\"duplicates\":1");
}
END_TEST

START_TEST(a_server_takes_up_its_jobs_and_tokens)
{
    restore("");
    shell_expect(0, "for file in k.c k.json; do"
                    " cp $file state/files/$(sha256sum <$file | cut -c-64); done");
    farm_start_server("");
    ck_assert(farm_job_is(3, "done") && farm_job_trials(3) == 8);
    assert_contains(shell_expect(0, "tune token list --json" JOIN).out,
                    "{\"name\":\"ci\",\"role\":\"client\"");
    wait_until(strstr(shell("tune jobs" JOIN).out, "cooled"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, answers_as_it_did_whether_a_store_or_a_snapshot, 0, 2);
    tcase_add_loop_test(tests, every_trial_is_there_and_survives_a_merge, 0, 2);
    tcase_add_test(tests, a_record_that_it_holds_is_still_a_duplicate);
    tcase_add_test(tests, a_server_takes_up_its_jobs_and_tokens);
}
