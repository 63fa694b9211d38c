#include "tests/support/farm.h"

#include <fcntl.h>
#include <sched.h>
#include <sqlite3.h>
#include <sys/mount.h>
#include <unistd.h>

#include "base/file.h"
#include "base/map.h"
#include "schema/store/store.h"

struct process farm_start_server(const char *options)
{
    struct error err;
    struct token token;
    bool known = token_read("state/admin.token", &token, &err);
    const char *listen =
        strstr(options, "--private")
            ? ""
            : until_test_ends(xformat("--listen %s", known ? token.address : "127.0.0.1:0"));
    struct process server = background_start("server.log", "tune-server --state state %s %s %s",
                                             listen, gate_grant(), options);
    wait_until(process_ended(&server, 0) ||
               (file_exists("state/worker.token") && shell("tune workers" JOIN).status == 0));
    ck_assert_msg(!process_ended(&server, 0), "%.3000s", read_file("server.log"));
    return server;
}

struct process farm_start_worker(const char *options)
{
    return background_start("worker.log", "tune-worker --join state/worker.token %s %s",
                            gate_grant(), options);
}

void farm_write_spec_with(size_t configurations, const char *statement, const char *keys)
{
    write_file("k.c", until_test_ends(xformat("#include <stdlib.h>\n"
                                              "#include <unistd.h>\n"
                                              "void k(int *y, const int *x) {\n"
                                              "    " VARY "\n"
                                              "    %s;\n"
                                              "    for (int i = 0; i < 64; i++) y[i] = x[i] + 1;\n"
                                              "}\n",
                                              statement)));
    write_json("k.json",
               until_test_ends(xformat("{'source': 'k.c', %s 'shape': {'S': 1},"
                                       " 'knobs': {'X': 'range(%zu)'}, 'args': ["
                                       " {'name': 'y', 'type': 'int32', 'size': 64, 'role': 'out'},"
                                       " {'name': 'x', 'type': 'int32', 'size': 64}]}",
                                       keys, configurations)));
}

void farm_write_spec(size_t configurations, const char *statement)
{
    farm_write_spec_with(configurations, statement, "");
}

void farm_write_gated_spec(size_t configurations)
{
    farm_write_spec_with(configurations, gate_close("X > 0"), GATE_TIMEOUT);
}

void farm_submit(const char *options)
{
    shell_expect(0, "tune run k.json --detach %s" JOIN, options);
}

const cJSON *farm_job(int job)
{
    const char *jobs = shell_expect(0, "tune jobs --json" JOIN).out;
    ck_assert_uint_ge(count_lines(jobs), job);
    return json_line(jobs, job - 1);
}

bool farm_job_is(int job, const char *state)
{
    return strcmp(text_at(farm_job(job), "state"), state) == 0;
}

size_t farm_job_trials(int job)
{
    const cJSON *task = json_at(farm_job(job), "tasks")->child;
    return task ? (size_t)number_at(task, "trials") : 0;
}

static void assert_store_is_sound(void)
{
    sqlite3 *database = NULL;
    sqlite3_stmt *check = NULL;
    ck_assert(sqlite3_open_v2("state/tune.db", &database, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK);
    sqlite3_busy_timeout(database, PATIENCE_MS);
    ck_assert(sqlite3_prepare_v2(database, "PRAGMA integrity_check", -1, &check, NULL) ==
              SQLITE_OK);
    ck_assert(sqlite3_step(check) == SQLITE_ROW);
    ck_assert_str_eq((const char *)sqlite3_column_text(check, 0), "ok");
    sqlite3_finalize(check);
    sqlite3_close(database);
}

struct trial_list {
    struct farm_trial *items;
    size_t count;
};

static bool add_trial(void *context, const struct trial_record *trial)
{
    struct trial_list *list = context;
    *ARRAY_PUSH(list->items, list->count) = (struct farm_trial){
        .x = (int)number_at(json_line(trial->config, 0), "X"),
        .status = trial->outcome.status,
        .time_ns = trial->outcome.time_ns,
        .worker = until_test_ends(xstrdup(trial->worker)),
        .message = until_test_ends(xstrdup(trial->outcome.message)),
    };
    return true;
}

struct farm_trial *farm_trials(size_t *count)
{
    struct error err;
    struct trial_list list = {0};
    struct store *store = store_open("state/tune.db", STORE_READ, &err);
    assert_ok(store && store_each_trial(store, 0, TRIALS_BY_ARRIVAL, add_trial, &list, &err), err);
    store_close(store);
    *count = list.count;
    return until_test_ends(list.items);
}

void farm_assert_complete(size_t configurations)
{
    size_t count = 0;
    const struct farm_trial *trials = farm_trials(&count);
    struct map distinct = {0};
    for (size_t i = 0; i < count; i++) {
        ck_assert_msg(outcome_has_time(trials[i].status), "X=%d was blamed: %s", trials[i].x,
                      trials[i].message);
        map_put(&distinct, &trials[i].x, sizeof trials[i].x, NULL);
    }
    ck_assert_uint_eq(count, configurations);
    ck_assert_uint_eq(distinct.count, configurations);
    map_clear(&distinct, NULL);
    assert_store_is_sound();
}

static bool write_setting(const char *path, char *value)
{
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    bool ok = file_write_all(fd, until_test_ends(value), strlen(value));
    close(fd);
    return ok;
}

static bool become_root(void)
{
    uid_t user = getuid();
    gid_t group = getgid();
    return user == 0 ||
           (unshare(CLONE_NEWUSER) == 0 && write_setting("/proc/self/setgroups", xformat("deny")) &&
            write_setting("/proc/self/uid_map", xformat("0 %u 1", user)) &&
            write_setting("/proc/self/gid_map", xformat("0 %u 1", group)));
}

bool farm_isolate(void)
{
    setenv("PATH", until_test_ends(xformat("%s:/usr/sbin:/sbin", getenv("PATH"))), true);
    return become_root() && unshare(CLONE_NEWNET | CLONE_NEWNS) == 0 &&
           mount("none", "/", "none", MS_REC | MS_PRIVATE, NULL) == 0 &&
           shell("ip link set lo up").status == 0;
}
