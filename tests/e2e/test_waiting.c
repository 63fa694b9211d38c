// A run says when it waits for another's lock, and goes on once that is released.
#include <sqlite3.h>

#include "tests/e2e/kernel.h"
#include "tests/support/background.h"
#include "tests/support/gate.h"

#define KNOBS REFERENCE "'knobs': {'X': [0, 1, 2]}"

static sqlite3 *lock_store(void)
{
    sqlite3 *db = NULL;
    ck_assert(sqlite3_open("tune.db", &db) == SQLITE_OK);
    sqlite3_busy_timeout(db, PATIENCE_MS);
    ck_assert(sqlite3_exec(db, "BEGIN EXCLUSIVE", NULL, NULL, NULL) == SQLITE_OK);
    return db;
}

static struct process start(const char *command)
{
    write_file("log", "");
    return background_start("log", "%s", command);
}

START_TEST(a_wait_for_a_core_to_compile_on_is_shown)
{
    struct error err;
    struct cores_claim claim;
    setenv("TUNE_CORES_LOCK", absolute_path("cores.lock"), true);
    struct cores *cores = cores_new(&err);
    assert_ok(cores && cores_claim_timing(cores, 1, true, &claim, &err), err);
    kernel_write(VARY, KNOBS);
    struct process run = start("tune run k.json --shape N=8 --shape N=16");
    wait_until(strstr(read_file("log"), "waiting for a core to compile on"));
    cores_release(&claim);
    ck_assert_int_eq(background_wait(&run), 0);
    cores_free(cores);
}
END_TEST

static const char *const commands[] = {"tune run k.json", "tune best k.json"};

START_TEST(a_wait_to_open_the_store_is_shown)
{
    kernel_write(VARY, KNOBS);
    kernel_run(0, "");
    sqlite3 *db = lock_store();
    struct process command = start(commands[_i]);
    wait_until(strstr(read_file("log"), "waiting for another process to release the store"));
    sqlite3_close(db);
    ck_assert_int_eq(background_wait(&command), 0);
}
END_TEST

START_TEST(a_wait_to_store_a_trial_is_shown)
{
    kernel_write(gate_close("X == 1"), GATE_TIMEOUT "'knobs': {'X': [0, 1, 2]}");
    struct process run = start("tune run k.json" GATE_OPTION);
    wait_until(gate_is_reached());
    sqlite3 *db = lock_store();
    gate_open();
    wait_until(strstr(read_file("log"), "waiting for another process to release the store"));
    sqlite3_close(db);
    ck_assert_int_eq(background_wait(&run), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_wait_for_a_core_to_compile_on_is_shown);
    tcase_add_loop_test(tests, a_wait_to_open_the_store_is_shown, 0, COUNT_OF(commands));
    tcase_add_test(tests, a_wait_to_store_a_trial_is_shown);
}
