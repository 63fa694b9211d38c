#include "tests/results/lookup/fixture.h"

#include <sqlite3.h>
#include <stdio.h>

#include "results/ship/kernel_ref.h"
#include "space/spec/audit.h"
#include "toolchain/toolchain.h"

void write_kernel(const char *t_values, const char *more)
{
    write_file("k.c",
               "void k(int *out) { for (int i = 0; i < N; i++) out[i] = T / T + S_0 * S_1; }\n");
    write_json("k.json",
               until_test_ends(xformat("{'source': 'k.c', 'shape': {'N': 64}, %s"
                                       " 'knobs': {'T': %s, 'S': {'split': 'N', 'parts': 2}},"
                                       " 'constraints': ['N %% T == 0'],"
                                       " 'args': [{'name': 'out', 'type': 'int32', 'size': 'N',"
                                       "           'role': 'out'}]}",
                                       more, t_values)));
}

static struct store *open_store(const char *path)
{
    struct error err = {0};
    struct store *store = store_open(path ? path : "tune.db", STORE_WRITE, &err);
    assert_ok(store, err);
    return store;
}

static void put_trials(struct store *store, int64_t task, int64_t extent, const char *terms,
                       const char *trials)
{
    struct error err = {0};
    char result[32];
    for (int t, used; sscanf(trials, "%d=%31s%n", &t, result, &used) == 2; trials += used) {
        struct trial_record trial = {
            .task = task,
            .config = until_test_ends(xformat("{\"S\":[%d,%d],\"T\":%d}", (int)extent / t, t, t)),
            .outcome.time_ns = strtod(result, NULL),
            .worker = "secret-host",
        };
        char *mark = result + strcspn(result, "*?");
        if (*mark) {
            trial.audit = *mark == '*' ? terms : "other";
            trial.assumptions = until_test_ends(xformat("Assumes %d.", t));
            *mark = '\0';
        }
        outcome_status_parse(result, &trial.outcome.status);
        assert_ok(store_trial_put(store, &trial, &err), err);
    }
}

static struct task_record describe(const struct run *run, const struct kernel_ref *kernel,
                                   const struct shape *shape)
{
    struct error err = {0};
    struct device cpu;
    device_probe_cpu(&cpu);
    struct text spec = {0};
    json_write(&spec, kernel->spec->document);
    const struct task_record task = {
        .kernel = kernel->name,
        .version = kernel->version.text,
        .shape = until_test_ends(shape_json(shape)),
        .device = run->device ? run->device : until_test_ends(device_kind(&cpu)),
        .compiler = run->compiler ? run->compiler
                                  : until_test_ends(compiler_identify(kernel->spec, &cpu, &err)),
        .device_json = until_test_ends(device_json(&cpu)),
        .backend = run->backend ? run->backend : "cpu",
        .spec = until_test_ends(text_take(&spec)),
    };
    device_clear(&cpu);
    return task;
}

static void shift_date(const struct run *run, int64_t task)
{
    const char *update = until_test_ends(xformat(
        "UPDATE task SET opened_at = opened_at + %f WHERE id = %d", run->clock_error_s, (int)task));
    sqlite3 *db;
    ck_assert_int_eq(sqlite3_open(run->db ? run->db : "tune.db", &db), SQLITE_OK);
    sqlite3_busy_timeout(db, 60000);
    ck_assert(run->clock_error_s == 0 || sqlite3_exec(db, update, NULL, NULL, NULL) == SQLITE_OK);
    sqlite3_close(db);
}

void pretend_run(struct run run, const char *trials)
{
    struct error err = {0};
    struct kernel_ref kernel;
    struct shape shape = {0};
    assert_ok(kernel_ref_read(&kernel, "k.json", NULL, &err), err);
    assert_ok(shape_parse(&shape, run.shape ? run.shape : "N=64", &err), err);
    struct task_record task = describe(&run, &kernel, &shape);
    struct store *store = open_store(run.db);
    char *reference_candidate;
    assert_ok(store_begin(store, &err), err);
    assert_ok(store_task_open(store, &task, run.fresh, &reference_candidate, &err), err);
    assert_ok(store_task_judge(store, task.id, "{}", run.doubted, &err), err);
    struct space *space = spec_space(kernel.spec, &shape, &err);
    put_trials(store, task.id, *shape_get(&shape, "N"), spec_audit_terms(kernel.spec, space).text,
               trials);
    space_free(space);
    assert_ok(run.interrupted || store_task_finish(store, task.id, &err), err);
    assert_ok(store_commit(store, &err), err);
    free(reference_candidate);
    store_close(store);
    shift_date(&run, task.id);
    shape_clear(&shape);
    kernel_ref_clear(&kernel);
}

void pretend_import(const char *device, const char *shape, const char *version, const char *config,
                    double time_ns)
{
    struct error err = {0};
    struct shape variables = {0};
    assert_ok(shape_parse(&variables, shape, &err), err);
    struct task_record task = {.kernel = "old",
                               .version = version,
                               .shape = until_test_ends(shape_json(&variables)),
                               .device = device,
                               .origin = "autotvm"};
    shape_clear(&variables);
    write_json("config", config);
    const char *record = until_test_ends(xformat("%s %g", config, time_ns));
    struct store *store = open_store(NULL);
    assert_ok(store_task_import(store, &task, &err), err);
    const struct trial_record trial = {.task = task.id,
                                       .config = read_file("config"),
                                       .outcome.time_ns = time_ns,
                                       .record = record,
                                       .record_hash = digest_of(record, strlen(record))};
    bool added;
    assert_ok(store_trial_import(store, &trial, &added, &err), err);
    store_close(store);
}

const cJSON *best(const char *arguments)
{
    return json_line(shell_expect(0, "tune best %s --json", arguments).out, 0);
}
