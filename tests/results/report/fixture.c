#include "tests/results/report/fixture.h"

#include <stdarg.h>
#include <stdio.h>

static char *with_quotes(const char *text)
{
    char *copy = text ? until_test_ends(xstrdup(text)) : NULL;
    for (char *at = copy; at && (at = strchr(at, '\''));) {
        *at = '"';
    }
    return copy;
}

void pretend_begin(struct pretence *run)
{
    struct error err;
    assert_ok(run->store = store_open("tune.db", STORE_WRITE, &err), err);
    assert_ok(store_begin(run->store, &err), err);
    struct task_record task = {
        .kernel = run->kernel ? run->kernel : "k",
        .version = run->version ? run->version : "1",
        .shape = with_quotes(run->shape ? run->shape : "{}"),
        .device = run->device ? run->device : "cpu",
        .compiler = "cc 1",
        .spec = with_quotes(run->spec),
        .default_config = with_quotes(run->default_config),
        .objective = run->objective,
        .origin = run->origin,
    };
    char *reference_candidate = NULL;
    assert_ok(run->origin ? store_task_import(run->store, &task, &err)
                          : store_task_open(run->store, &task, false, &reference_candidate, &err),
              err);
    free(reference_candidate);
    run->task = task.id;
}

void pretend_trial(struct pretence *run, struct outcome outcome, const char *config, ...)
{
    char text[256];
    va_list args;
    va_start(args, config);
    vsnprintf(text, sizeof text, config, args);
    va_end(args);
    outcome.wall_ms = 10;
    struct trial_record trial = {run->task, with_quotes(text), outcome, .build_ms = 100,
                                 .objective = run->objective};
    run->trials++;
    if (run->origin) {
        trial.record_hash = digest_of(&run->trials, sizeof run->trials);
    }
    struct error err;
    assert_ok(store_trial_put(run->store, &trial, &err), err);
}

void pretend_end(struct pretence *run)
{
    struct error err;
    assert_ok(store_commit(run->store, &err), err);
    store_close(run->store);
}

const cJSON *shown(const char *arguments)
{
    return json_line(shell_expect(0, "tune show %s --json", arguments).out, 0);
}

double importance_of(const cJSON *task, const char *knob)
{
    const cJSON *finding = json_at(task, "knobs")->child;
    while (finding && strcmp(text_at(finding, "name"), knob) != 0) {
        finding = finding->next;
    }
    ck_assert_msg(finding, "there is no knob %s", knob);
    return number_at(finding, "importance");
}
