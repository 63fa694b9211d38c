#include "cli/result_json.h"

#include <stdio.h>

#include "base/json_writer.h"
#include "schema/records/cost.h"

static void open_trial(struct text *out, const char *key, const struct task_trial *trial)
{
    json_open(out, key, '{');
    json_put_raw(out, "config", trial->config);
}

static void put_value(struct text *out, const struct outcome *outcome, struct objective objective)
{
    json_put_number(out, objective.name ? "value" : "time_ns", outcome_value(outcome, objective));
    json_put_raw(out, "metrics", outcome->metrics ? outcome->metrics : "{}");
}

static void put_winner(struct text *out, const struct task_result *task)
{
    if (!task->winner) {
        json_put_raw(out, "best", NULL);
        return;
    }
    open_trial(out, "best", task->winner);
    put_value(out, &task->winner->outcome, task->status->objective);
    if (task->status->audit_terms && *task->status->audit_terms) {
        struct strings assumptions = strings_of_lines(task->assumptions);
        json_put_bool(out, "audited", true);
        json_put_strings(out, "assumptions", &assumptions);
        strings_clear(&assumptions);
    }
    json_close(out, '}');
}

static void put_trial(struct text *out, const struct task_result *task,
                      const struct task_trial *trial)
{
    const struct outcome *outcome = &trial->outcome;
    open_trial(out, NULL, trial);
    json_put_text(out, "status", outcome_status_name(outcome->status));
    if (outcome_has_time(outcome->status)) {
        put_value(out, outcome, task->status->objective);
    }
    if (outcome->status == OUTCOME_OK && limits_exist(task_result_limits(task))) {
        json_put_bool(out, "within_limits", limits_admit(task_result_limits(task), outcome));
    }
    if (outcome->message) {
        json_put_text(out, "message", outcome->message);
    }
    json_close(out, '}');
}

static void put_rejected(struct text *out, const struct task_result *task)
{
    const struct outcome *outcome = &task->rejected->outcome;
    open_trial(out, "rejected", task->rejected);
    const struct objective objective = task->status->objective;
    json_put_number(out, objective.name ? "value" : "time_ns",
                    objective_value(objective, outcome->samples[0]));
    json_put_text(out, "message", outcome->message ? outcome->message : "");
    if (task->rejected_gain > 0) {
        json_put_rounded(out, "gain", task->rejected_gain, 4);
    }
    json_close(out, '}');
}

void result_json_print(const struct task_result *task)
{
    const struct task_status *status = task->status;
    struct text out = {0};
    json_open(&out, NULL, '{');
    json_put_text(&out, "kernel", status->kernel);
    json_put_text(&out, "device", status->device);
    if (status->objective.name) {
        json_put_text(&out, "objective", status->objective.name);
        json_put_text(&out, "goal", status->objective.maximize ? "maximize" : "minimize");
    }
    json_put_raw(&out, "shape", status->shape);
    if (status->shared_shapes) {
        json_put_integer(&out, "shared_shapes", (int64_t)status->shared_shapes);
    }
    put_winner(&out, task);
    json_open(&out, "trials", '[');
    for (size_t i = 0; i < task->trial_count; i++) {
        put_trial(&out, task, &task->trials[i]);
    }
    json_close(&out, ']');
    json_put_text(&out, "stopped", status->stop_reason);
    if (task->rejected) {
        put_rejected(&out, task);
    }
    json_close(&out, '}');
    puts(out.data);
    text_clear(&out);
}
