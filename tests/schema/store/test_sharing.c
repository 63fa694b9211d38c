// Other processes, their deaths, and files that are not what they should be.
#include <signal.h>
#include <sqlite3.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/schema/store/fixture.h"
#include "tests/support/shell.h"

static struct error err;

static void make_store(void)
{
    struct store *store = open_store("tune.db", STORE_WRITE);
    put_trial(store, open_task(store, "a", false), "x", OUTCOME_OK, 1);
    store_close(store);
}

static void expect_trials(const char *configs)
{
    struct store *reader = open_store("tune.db", STORE_READ);
    ck_assert_str_eq(list_trials(reader, 1, TRIALS_BY_ARRIVAL), configs);
    store_close(reader);
}

// The index of a write-ahead log is shared memory, which readers do update.
static const char *folder_state(void)
{
    return shell("ls; cksum tune.db tune.db-wal tune.db-journal").out;
}

static bool is_in_wal_mode(void)
{
    return strchr(shell("od -An -tu1 -j18 -N1 tune.db").out, '2');
}

static void run_sql(const char *sql)
{
    sqlite3 *db;
    ck_assert_int_eq(sqlite3_open("tune.db", &db), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

static const struct {
    const char *shell;
    const char *sql;
    const char *message;
} bad_stores[] = {
    {"echo 'some text of a fair length' > tune.db", NULL, "not a database"},
    {"printf x > tune.db", NULL, "not a database"},
    {"truncate -s 20000 tune.db", NULL, "damaged"},
    {"rm tune.db", "CREATE TABLE other (x)", "another program's"},
    {"rm tune.db", "PRAGMA journal_mode = WAL; CREATE TABLE other (x)", "another program's"},
    {"true", "PRAGMA user_version = 99", "newer"},
    {"rm tune.db; mkdir tune.db", NULL, "not a file"},
};

START_TEST(names_what_is_wrong_with_a_store_and_leaves_it)
{
    make_store();
    shell_expect(0, "%s", bad_stores[_i].shell);
    if (bad_stores[_i].sql) {
        run_sql(bad_stores[_i].sql);
    }
    const char *before = folder_state();
    for (enum store_mode mode = STORE_READ; mode <= STORE_SERVE; mode++) {
        ck_assert_ptr_null(store_open("tune.db", mode, &err));
        ck_assert_int_eq(err.kind, ERROR_INPUT);
        assert_contains(err.message, bad_stores[_i].message);
        ck_assert_str_eq(folder_state(), before);
    }
}
END_TEST

START_TEST(keeps_a_servers_log_while_others_come_and_go)
{
    make_store();
    ck_assert(!is_in_wal_mode());
    struct store *server = open_store("tune.db", STORE_SERVE);
    struct store *other = open_store("tune.db", STORE_WRITE);
    ck_assert(store_task_claim(other, 1));
    put_trial(other, 1, "y", OUTCOME_OK, 1);
    store_close(other);
    shell_expect(0, "tune merge tune.db && tune list");
    ck_assert(is_in_wal_mode());
    put_trial(server, 1, "z", OUTCOME_OK, 1);
    expect_trials("x y z ");
    store_close(server);
    ck_assert(!is_in_wal_mode());
    ck_assert_str_eq(shell("ls").out, "tune.db\n");
}
END_TEST

// Commits "y", and dies with so much more unfinished that it has reached the file.
static void die_writing(enum store_mode mode)
{
    if (fork() == 0) {
        struct store *store = open_store("tune.db", mode);
        put_trial(store, 1, "y", OUTCOME_OK, 1);
        store_begin(store, &err);
        put_trial(store, 1, memset(xcalloc(6 << 20, 1), 'z', (6 << 20) - 1), OUTCOME_OK, 1);
        raise(SIGKILL);
    }
    wait(NULL);
}

static const struct {
    enum store_mode mode;
    const char *afterwards;
} deaths[] = {
    {STORE_WRITE, "test -s tune.db-journal && test $(stat -c %s tune.db) -gt 1000000"},
    {STORE_SERVE, "test -s tune.db-wal"},
    {STORE_SERVE, "rm tune.db-shm"},
};

START_TEST(reads_what_a_killed_writer_committed_and_changes_nothing)
{
    make_store();
    die_writing(deaths[_i].mode);
    shell_expect(0, "%s", deaths[_i].afterwards);
    const char *before = folder_state();
    expect_trials("x y ");
    ck_assert_str_eq(folder_state(), before);
    store_close(open_store("tune.db", STORE_WRITE));
    ck_assert_str_eq(shell("ls").out, "tune.db\n");
    expect_trials("x y ");
}
END_TEST

START_TEST(lets_processes_create_and_write_one_store_at_once)
{
    enum {
        WRITERS = 6
    };
    for (int i = 0; i < WRITERS; i++) {
        if (fork() == 0) {
            struct store *store = open_store("tune.db", i == 0 ? STORE_SERVE : STORE_WRITE);
            put_trial(store, open_task(store, "a", false), (char[]){'a' + i, 0}, OUTCOME_OK, i);
            store_close(store);
            _exit(0);
        }
    }
    for (int status; wait(&status) > 0;) {
        ck_assert_int_eq(status, 0);
    }
    struct store *reader = open_store("tune.db", STORE_READ);
    ck_assert_str_eq(list_trials(reader, 1, TRIALS_BY_RANK), "a b c d e f ");
    store_close(reader);
}
END_TEST

START_TEST(grants_a_claim_to_one_holder_until_it_lets_go_or_dies)
{
    make_store();
    if (fork() == 0) {
        store_task_claim(open_store("tune.db", STORE_WRITE), 1);
        raise(SIGKILL);
    }
    wait(NULL);
    struct store *one = open_store("tune.db", STORE_WRITE);
    struct store *other = open_store("./tune.db", STORE_WRITE);
    ck_assert(store_task_claim(one, 1) && !store_task_claim(other, 1));
    store_task_release(one, 1);
    ck_assert(store_task_claim(other, 1) && store_task_claim(one, 2));
    store_close(one);
    one = open_store("tune.db", STORE_WRITE);
    ck_assert(!store_task_claim(one, 1) && store_task_claim(other, 2));
    store_close(one);
    store_close(other);
    ck_assert(!file_exists("tune.db-claims"));
}
END_TEST

static bool put_large_group(struct store *store)
{
    const struct trial_record trial = {
        .task = 1,
        .config = "y",
        .outcome.message = until_test_ends(xformat("%*s", 1 << 20, "")),
    };
    return store_begin(store, &err) && store_trial_put(store, &trial, &err) &&
           store_commit(store, &err);
}

START_TEST(can_try_a_group_again_once_there_is_room)
{
    make_store();
    struct store *store = open_store("tune.db", _i ? STORE_SERVE : STORE_WRITE);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){200000, usual.rlim_max});
    bool stored = put_large_group(store);
    setrlimit(RLIMIT_FSIZE, &usual);
    ck_assert(!stored && err.kind == ERROR_FAILED);
    store_rollback(store);
    expect_trials("x ");
    assert_ok(put_large_group(store), err);
    expect_trials("x y ");
    store_close(store);
}
END_TEST

START_TEST(commits_nothing_after_an_inner_group_failed)
{
    make_store();
    struct store *store = open_store("tune.db", STORE_WRITE);
    ck_assert(store_begin(store, &err) && store_begin(store, &err));
    put_trial(store, 1, "y", OUTCOME_OK, 1);
    store_rollback(store);
    ck_assert(!store_trial_put(store, &(struct trial_record){.task = 1, .config = "z"}, &err));
    ck_assert(!store_commit(store, &err));
    put_trial(store, 1, "w", OUTCOME_OK, 1);
    expect_trials("x w ");
    store_close(store);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, names_what_is_wrong_with_a_store_and_leaves_it, 0,
                        COUNT_OF(bad_stores));
    tcase_add_test(tests, keeps_a_servers_log_while_others_come_and_go);
    tcase_add_loop_test(tests, reads_what_a_killed_writer_committed_and_changes_nothing, 0,
                        COUNT_OF(deaths));
    tcase_add_test(tests, lets_processes_create_and_write_one_store_at_once);
    tcase_add_test(tests, grants_a_claim_to_one_holder_until_it_lets_go_or_dies);
    tcase_add_loop_test(tests, can_try_a_group_again_once_there_is_room, 0, 2);
    tcase_add_test(tests, commits_nothing_after_an_inner_group_failed);
}
