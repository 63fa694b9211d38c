// The server's folder: what it may not touch, losing the store, and backups.
#include <signal.h>

#include "base/file.h"
#include "tests/support/farm.h"

static void stop(struct process *server)
{
    kill(server->pid, SIGTERM);
    ck_assert_int_eq(background_wait(server), 0);
}

START_TEST(the_operators_files_outlast_a_server_in_their_folder)
{
    write_file("state/work/1/notes.txt", "mine");
    write_file("state/files/draft.part", "mine");
    shell_expect(0, "touch -d 2001-01-01 state/files/draft.part");
    struct process server = farm_start_server("");
    farm_start_worker("");
    farm_write_spec(1, "");
    shell_expect(0, "tune run k.json" JOIN);
    stop(&server);
    ck_assert_str_eq(shell("cat state/work/*/* state/files/*").out, "minemine");
}
END_TEST

static const char *const taken_names[] = {
    "admin.token", "worker.token",  "server.key",
    "tune.db",     "dashboard.url", "tune-server.data/work/x",
};

START_TEST(a_foreign_file_under_one_of_its_names_is_refused_and_kept)
{
    const char *path = until_test_ends(path_join("state", taken_names[_i]));
    write_file(path, "something of mine\n");
    struct process server = background_start("server.log", "tune-server --state state");
    ck_assert_int_ne(background_wait(&server), 0);
    const char *name = until_test_ends(xstrndup(path, strcspn(path + 6, "/") + 6));
    assert_contains(read_file("server.log"), name);
    ck_assert_str_eq(read_file(path), "something of mine\n");
}
END_TEST

START_TEST(a_token_of_another_farm_is_not_overwritten)
{
    farm_start_server("");
    shell_expect(0, "mkdir other && cp state/worker.token other");
    struct process server =
        background_start("other.log", "tune-server --state other --listen 127.0.0.1:0");
    ck_assert_int_eq(background_wait(&server), 2);
    shell_expect(0, "cmp state/worker.token other/worker.token");
}
END_TEST

START_TEST(a_token_that_a_private_server_left_is_not_taken_over)
{
    write_file("state/worker.token", "@tune-1 - 0123456789abcdef0123456789abcdef\n");
    struct process server = background_start("log", "tune-server --state state");
    ck_assert_int_eq(background_wait(&server), 2);
    assert_contains(read_file("log"), "is not this server's token");
}
END_TEST

START_TEST(a_private_server_takes_only_an_empty_folder)
{
    write_file("state/notes.txt", "mine");
    struct process server = background_start("log", "tune-server --state state --private x.db");
    ck_assert_int_eq(background_wait(&server), 2);
    ck_assert_str_eq(read_file("state/notes.txt"), "mine");
}
END_TEST

START_TEST(a_private_server_refuses_an_address)
{
    struct process server =
        background_start("log", "tune-server --state state --private x.db --listen 127.0.0.1:0");
    ck_assert_int_eq(background_wait(&server), 2);
    assert_contains(read_file("log"), "cannot go with --listen");
}
END_TEST

static const struct {
    const char *command;
    const char *survivor; // Holds the trials afterwards.
    bool replaces;
} losses[] = {
    {"rm state/tune.db*", "state/rescued-*.db", false},
    {"rm state/tune.db-wal", "state/tune.db", false},
    {"mv state/tune.db moved.db", "moved.db", false},
    {"cp old/tune.db new.db && mv new.db state/tune.db", "state/rescued-*.db", true},
    {"cp old/tune.db state/tune.db", NULL, true},
};

START_TEST(a_server_that_loses_its_store_stops_and_saves_what_it_can)
{
    struct process server = farm_start_server("");
    shell_expect(0, "tune backup state old && cp old/tune.db old.db");
    farm_start_worker("");
    farm_write_spec(9, "");
    shell_expect(0, "tune run k.json --trials 2" JOIN);
    shell_expect(0, "%s", losses[_i].command);
    assert_contains(shell_expect(1, "tune run k.json --detach" JOIN).err, "deleted or replaced");
    ck_assert_int_eq(background_wait(&server), 1);
    if (losses[_i].replaces) {
        shell_expect(0, "cmp old.db state/tune.db && ! test -e state/tune.db-wal");
    }
    if (losses[_i].survivor) {
        shell_expect(0, "cp %s kept.db && rm -f state/tune.db* && mv kept.db state/tune.db",
                     losses[_i].survivor);
        farm_assert_complete(2);
    }
}
END_TEST

START_TEST(a_restored_backup_carries_on_with_the_old_tokens_workers_and_jobs)
{
    struct process server = farm_start_server("");
    shell_expect(0, "tune token add ci --role client --output ci.token" JOIN);
    shell_expect(0, "cp state/worker.token state/dashboard.token .");
    background_start("worker.log", "tune-worker --join worker.token %s", gate_grant());
    farm_write_gated_spec(5);
    farm_submit("--trials 5" GATE_OPTION);
    wait_until(gate_is_reached() && farm_job_trials(1) == 1);
    assert_contains(shell_expect(0, "tune backup state 'the backup/'").err, "1 unfinished job.");
    ck_assert_str_eq(shell("stat -c %%a 'the backup'").out, "700\n");

    process_stop(&server);
    shell_expect(0, "rm -r state k.c k.json && mv 'the backup' state");
    farm_start_server("");
    gate_open();
    shell_expect(0, "tune watch 1 --join ci.token && cmp dashboard.token state/dashboard.token");
    farm_assert_complete(5);
}
END_TEST

START_TEST(a_backup_that_cannot_be_whole_leaves_nothing_and_replaces_nothing)
{
    farm_start_server("");
    farm_write_spec(1, "");
    farm_submit("");
    write_file("out/taken/notes.txt", "mine");
    assert_contains(shell_expect(2, "tune backup state out/taken").err, "exists");
    assert_contains(shell_expect(2, "tune backup out out/new").err, "not a server's folder");
    shell_expect(0, "rm state/tune-server.data/files/*");
    assert_contains(shell_expect(1, "tune backup state out/new").err, "job 1");
    ck_assert_str_eq(shell("find out").out, "out\nout/taken\nout/taken/notes.txt\n");
}
END_TEST

START_TEST(a_file_that_has_the_name_of_a_stores_claims_is_kept)
{
    write_file("tune.db-claims", "mine");
    farm_write_spec(1, "");
    shell_expect(0, "tune run k.json");
    ck_assert_str_eq(read_file("tune.db-claims"), "mine");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_file_that_has_the_name_of_a_stores_claims_is_kept);
    tcase_add_test(tests, the_operators_files_outlast_a_server_in_their_folder);
    tcase_add_loop_test(tests, a_foreign_file_under_one_of_its_names_is_refused_and_kept, 0,
                        COUNT_OF(taken_names));
    tcase_add_test(tests, a_token_of_another_farm_is_not_overwritten);
    tcase_add_test(tests, a_token_that_a_private_server_left_is_not_taken_over);
    tcase_add_test(tests, a_private_server_refuses_an_address);
    tcase_add_test(tests, a_private_server_takes_only_an_empty_folder);
    tcase_add_loop_test(tests, a_server_that_loses_its_store_stops_and_saves_what_it_can, 0,
                        COUNT_OF(losses));
    tcase_add_test(tests, a_restored_backup_carries_on_with_the_old_tokens_workers_and_jobs);
    tcase_add_test(tests, a_backup_that_cannot_be_whole_leaves_nothing_and_replaces_nothing);
}
