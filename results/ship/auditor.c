#include "results/ship/auditor.h"

static bool run_job(struct auditor *auditor, const struct audit_request *request,
                    const struct strings *shapes, struct job_status *out, struct error *err)
{
    if (!auditor->submission) {
        auditor->submission = client_prepare_spec(auditor->client, auditor->spec, err);
    }
    struct try_options options = {.shapes = request->is_shared ? (struct strings){0} : *shapes,
                                  .device = request->gpu,
                                  .flags = request->flags,
                                  .compiler = auditor->compiler,
                                  .skip_audit = request->skip_audit,
                                  .discounts_load = request->discounts_load};
    space_config_words(request->space, request->config, &options.knobs);
    bool ok = auditor->submission &&
              client_try(auditor->client, auditor->submission, &options, out, err) &&
              (out->state != JOB_CANCELLED || error_failed(err, "interrupted"));
    strings_clear(&options.knobs);
    return ok;
}

// A job keeps one message, which is known to be the task's only if there is no other task.
static char *describe_failure(const struct job_status *job, enum outcome_status status,
                              const char *summary)
{
    const char *message = job->task_count == 1 ? job->outcome.message : NULL;
    if (!message) {
        return xstrdup(summary);
    }
    char *cause = status == OUTCOME_BUILD_ERROR ? outcome_cause(status, message) : xstrdup(message);
    char *reason = xformat("%s: %s", summary, cause);
    free(cause);
    return reason;
}

// `out` starts as not run.
static void read_task(const struct job_status *job, const struct task_status *task,
                      struct audit_result *out)
{
    static const char *const failures[OUTCOME_STATUS_COUNT] = {
        [OUTCOME_WRONG] = "it gives a wrong answer",
        [OUTCOME_CRASH] = "it crashes",
        [OUTCOME_TIMEOUT] = "it runs out of time",
        [OUTCOME_BUILD_ERROR] = "it does not build on this machine",
    };
    out->findings = audit_findings_copy(&task->audit);
    if (job->task_count == 1) {
        out->outcome = outcome_copy(&job->outcome);
    }
    for (enum outcome_status status = 0; status < OUTCOME_STATUS_COUNT; status++) {
        if (task->counts[status] && failures[status]) {
            out->verdict = status == OUTCOME_BUILD_ERROR ? AUDIT_NOT_BUILT : AUDIT_FAILED;
            free(out->reason);
            out->reason = describe_failure(job, status, failures[status]);
            return;
        }
    }
    if (task->error) {
        xstrset(&out->reason, task->error);
    } else if (task->counts[OUTCOME_OK] && task_status_is_checked(task)) {
        out->verdict = AUDIT_PASSED;
        xstrset(&out->reason, NULL);
    }
}

const char *audit_result_fault(const struct audit_result *result)
{
    if (result->verdict == AUDIT_PASSED && result->findings.is_own_reference) {
        return "nothing says whether it is right, since the default configuration fails";
    }
    return result->reason;
}

static char *result_key(const struct audit_request *request, const char *shape)
{
    char *config = space_config_json(request->space, request->config);
    char *flags = request->flags ? strings_command_line(request->flags) : xstrdup("");
    char *key = xformat("%d %d %zu\n%s\n%s\n%s", request->skip_audit, request->is_shared,
                        request->attempt, config, flags, shape);
    free(flags);
    free(config);
    return key;
}

struct audit_result *auditor_result(const struct auditor *auditor,
                                    const struct audit_request *request, const char *shape)
{
    char *key = result_key(request, shape);
    const union map_value *found = map_find(&auditor->results, key, strlen(key));
    free(key);
    return found ? found->pointer : NULL;
}

static void keep_results(struct auditor *auditor, const struct audit_request *request,
                         const struct strings *shapes, const struct job_status *job)
{
    for (size_t i = 0; i < shapes->count; i++) {
        struct audit_result *result = xcalloc(1, sizeof *result);
        result->verdict = AUDIT_NOT_RUN;
        result->reason = xstrdup(job->error ? job->error : "it was not run");
        char *key = result_key(request, shapes->items[i]);
        map_put(&auditor->results, key, strlen(key), NULL)->pointer = result;
        free(key);
    }
    for (size_t i = 0; i < job->task_count; i++) {
        char *shape = shape_json_text(job->tasks[i].shape);
        struct audit_result *result = auditor_result(auditor, request, shape);
        if (result) {
            read_task(job, &job->tasks[i], result);
        }
        free(shape);
    }
}

bool auditor_run(struct auditor *auditor, const struct audit_request *request,
                 const struct strings *shapes, struct error *err)
{
    struct strings untried = {0};
    for (size_t i = 0; i < shapes->count; i++) {
        if (!auditor_result(auditor, request, shapes->items[i])) {
            strings_add(&untried, shapes->items[i]);
        }
    }
    struct job_status job = {0};
    bool ok = untried.count == 0 || run_job(auditor, request, &untried, &job, err);
    keep_results(auditor, request, &untried, &job);
    job_status_clear(&job);
    strings_clear(&untried);
    return ok;
}

static void result_free(void *pointer)
{
    struct audit_result *result = pointer;
    free(result->reason);
    audit_findings_clear(&result->findings);
    outcome_clear(&result->outcome);
    free(result);
}

void auditor_clear(struct auditor *auditor)
{
    submission_free(auditor->submission);
    map_clear(&auditor->results, result_free);
}
