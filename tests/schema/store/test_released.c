// Stores as earlier releases wrote them. A new schema adds a folder beside the others.
#include <sqlite3.h>

#include "results/lookup/library/tune.h"
#include "schema/store/store.h"
#include "tests/support/farm.h"

#define DB " --db state/tune.db"

#define SEAL "INSERT INTO snapshot VALUES (1)"

enum {
    SCHEMAS = 2
};

// `run` is the number of a test's run, and they go through the schemas in turn.
static void restore(int run, const char *more_sql)
{
    shell_expect(0,
                 "cd '" SOURCE_DIR
                 "/tests/schema/store' && cp schema-1/k.* schema-%d/store.sql \"$OLDPWD\"",
                 run % SCHEMAS + 1);
    shell_expect(0, "mkdir -p state/files");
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
    {"export gain --format csv", ",gain,-4,"},
    {"export gain --format t4", "{\"name\":\"gain\",\"value\":12,"},
    {"best blur --json", "\"time_ns\":8230000"},
    {"best dense --json", "\"verified\":false"},
    {"emit k.json --device epyc", "#define T_0 4"},
    {"report --output -", "five does not build"},
    {"prune", "stale: measured anew"},
    {"snapshot --output new.snapshot 2>&1", "5 tasks"},
    {"list", "stale: measured anew"},
    {"list", "doubted"},
    {"show k --device epyc --shape N=4", "five does not build"},
    {"export k --device epyc --shape N=4 --format t4", "2.070678"},
    {"export blur --format t4", "8.26"},
    {"export dense --format autotvm", "\"result\": [[0.001, 0.003], 0, 1.0, 1600000000]"},
};

enum keeping {
    AS_A_STORE,
    AS_A_SNAPSHOT,
    AFTER_A_WRITER,
    KEEPING_COUNT,
};

START_TEST(answers_as_it_did_and_no_reader_changes_it)
{
    restore(_i, _i / SCHEMAS == AS_A_SNAPSHOT ? SEAL : "");
    if (_i / SCHEMAS == AFTER_A_WRITER) {
        shell_expect(0, "tune merge state/tune.db" DB);
    }
    shell_expect(0, "cp state/tune.db was.db");
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        assert_contains(shell_expect(0, "tune %s" DB, answers[i].command).out, answers[i].output);
    }
    shell_expect(3, "tune best k.json --device epyc --shape N=8 --exact" DB);
    shell_expect(0, "cmp state/tune.db was.db");
    ck_assert_str_eq(shell("ls state | xargs").out, "files tune.db\n");
}
END_TEST

START_TEST(no_refused_writer_changes_a_snapshot)
{
    static const char *const writers[] = {"run k.json", "merge copy.db", "import dense.log",
                                          "prune --yes"};
    restore(_i, SEAL);
    shell_expect(0, "cp state/tune.db copy.db && tune export dense --format autotvm >dense.log" DB);
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        assert_contains(shell_expect(2, "tune %s" DB, writers[i]).err, "is a snapshot");
    }
    shell_expect(0, "cmp state/tune.db copy.db");
}
END_TEST

START_TEST(a_new_snapshot_keeps_its_results)
{
    restore(_i, SEAL);
    farm_write_spec(1, "");
    shell_expect(0,
                 "sed -i 's/^{/{\"name\": \"new\", \"entry\": \"k\",/' k.json && tune run k.json &&"
                 " tune snapshot --output state/tune.db");
    assert_contains(shell_expect(0, "tune best k --device epyc --json" DB).out, "1085057");
    shell_expect(0, "tune best gain" DB " && tune best dense" DB " && tune best k.json" DB);
}
END_TEST

static bool is_audited(struct tune_store *store)
{
    const struct tune_answer *answer = tune_lookup(store, "k", "N=4", "epyc", TUNE_EXACT);
    ck_assert(answer->status == TUNE_OK && tune_integer(answer, "T_0", 0) == 4);
    ck_assert_pstr_eq(answer->assumptions, answer->audited ? "x is aligned to 16 bytes." : NULL);
    bool audited = answer->audited;
    tune_answer_free(answer);
    return audited;
}

START_TEST(the_library_follows_a_migration)
{
    restore(1, "");
    shell_expect(0, "mv state/tune.db audited.db");
    restore(0, "");
    struct tune_store *store = tune_open("state/tune.db");
    ck_assert(!is_audited(store));
    shell_expect(0, "tune merge audited.db" DB);
    ck_assert(is_audited(store));
    tune_close(store);
}
END_TEST

START_TEST(a_failed_fresh_run_hides_nothing)
{
    static const char *const failures[SCHEMAS] = {
        "UPDATE trial SET status = 'crash', time_ns = NULL, rank_ns = NULL WHERE task = 2",
        "UPDATE trial SET status = 'crash', cost = NULL, rank = NULL WHERE task = 2",
    };
    restore(_i, failures[_i]);
    assert_contains(shell_expect(0, "tune best k --device epyc --json" DB).out, "1069956");
}
END_TEST

#define ODD_NAME "gain \"%\" \\ é"

static bool expect_true_value(void *context, const struct trial_record *trial)
{
    const struct objective objective = {ODD_NAME, .maximize = true};
    ck_assert(trial->outcome.time_ns == 0);
    ck_assert_msg(outcome_value(&trial->outcome, objective) == -trial->cost, "%s is not %.17g",
                  trial->outcome.metrics, -trial->cost);
    ++*(size_t *)context;
    return true;
}

START_TEST(a_printed_number_of_format_1_becomes_a_metric_exactly)
{
    restore(0,
            "UPDATE task SET objective = '" ODD_NAME "' WHERE id = 3;"
            "WITH n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000),"
            " sizes (size) AS (VALUES (1), (-1e-7), (1e15), (-1e300), (1e-300))"
            " INSERT INTO trial (task, config, status, time_ns, rank_ns, confirmed, dissents,"
            " limit_s, build_ms, wall_ms, measured_at)"
            " SELECT 3, i || ' ' || size, 'ok', i / 7.0 * size, 0, 0, 0, 0, 0, 0, 0 FROM n, sizes");
    struct error err;
    size_t count = 0;
    struct store *store = store_open("state/tune.db", _i ? STORE_WRITE : STORE_READ, &err);
    assert_ok(store &&
                  store_each_trial(store, 3, TRIALS_BY_ARRIVAL, expect_true_value, &count, &err),
              err);
    ck_assert_uint_eq(count, 5002);
    store_close(store);
}
END_TEST

START_TEST(scripts_read_the_columns_that_they_did)
{
    restore(_i, "");
    shell_expect(0, "tune merge state/tune.db" DB);
    sqlite3 *db;
    char **cells;
    int rows;
    ck_assert_int_eq(sqlite3_open("state/tune.db", &db), SQLITE_OK);
    const char *sql = "SELECT time_ns FROM trial JOIN task ON task.id = trial.task"
                      " WHERE compiler NOTNULL AND status = 'ok' AND config IN"
                      " ('{\"G\":12}', '{\"x\":1}') ORDER BY time_ns";
    ck_assert_int_eq(sqlite3_get_table(db, sql, &cells, &rows, NULL, NULL), SQLITE_OK);
    ck_assert_int_eq(rows, 2);
    ck_assert(strtod(cells[1], NULL) == -12 && strtod(cells[2], NULL) == 8230000);
    sqlite3_free_table(cells);
    sqlite3_close(db);
}
END_TEST

START_TEST(every_trial_is_there_and_survives_a_merge)
{
    restore(_i, "");
    shell_expect(0, "tune merge state/tune.db --db copy.db");
    const char *statuses = "grep -oE ',(ok|slow|wrong|crash|timeout|build_error),' | sort | "
                           "uniq -c | xargs";
    ck_assert_str_eq(shell_expect(0, "tune export --format csv %s | %s",
                                  _i / SCHEMAS ? "--db copy.db" : DB, statuses)
                         .out,
                     "2 ,build_error, 1 ,crash, 9 ,ok, 1 ,slow, 1 ,timeout, 2 ,wrong,\n");
}
END_TEST

START_TEST(a_record_that_it_holds_is_still_a_duplicate)
{
    restore(_i, "");
    shell_expect(0, "tune export dense --format autotvm >dense.log" DB);
    assert_contains(shell_expect(0, "tune import dense.log --json" DB).out, "\"duplicates\":1");
}
END_TEST

START_TEST(a_server_takes_up_its_jobs_and_tokens)
{
    restore(_i, "");
    shell_expect(0, "for file in k.c k.json; do"
                    " cp $file state/files/$(sha256sum <$file | cut -c-64); done");
    if (_i >= SCHEMAS) { // By way of a backup.
        write_file("state/server.key", "");
        shell_expect(0, "tune backup state copy && rm -r state copy/server.key && mv copy state");
    }
    farm_start_server("");
    ck_assert(farm_job_is(3, "done") && farm_job_trials(3) == 8);
    assert_contains(shell_expect(0, "tune token list --json" JOIN).out,
                    "{\"name\":\"ci\",\"role\":\"client\"");
    wait_until(strstr(shell("tune jobs" JOIN).out, "cooled"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, answers_as_it_did_and_no_reader_changes_it, 0,
                        KEEPING_COUNT * SCHEMAS);
    tcase_add_loop_test(tests, no_refused_writer_changes_a_snapshot, 0, SCHEMAS);
    tcase_add_loop_test(tests, a_new_snapshot_keeps_its_results, 0, SCHEMAS);
    tcase_add_test(tests, the_library_follows_a_migration);
    tcase_add_loop_test(tests, a_failed_fresh_run_hides_nothing, 0, SCHEMAS);
    tcase_add_loop_test(tests, a_printed_number_of_format_1_becomes_a_metric_exactly, 0, 2);
    tcase_add_loop_test(tests, scripts_read_the_columns_that_they_did, 0, SCHEMAS);
    tcase_add_loop_test(tests, every_trial_is_there_and_survives_a_merge, 0, 2 * SCHEMAS);
    tcase_add_loop_test(tests, a_record_that_it_holds_is_still_a_duplicate, 0, SCHEMAS);
    tcase_add_loop_test(tests, a_server_takes_up_its_jobs_and_tokens, 0, 2 * SCHEMAS);
}
