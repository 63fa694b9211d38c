#include "cli/answers/auditor.h"

#include <unistd.h>

#include "base/file.h"
#include "cli/follow.h"

// The command's own --join, --device and --shape are not meant for the farm.
static bool start(struct auditor *auditor, const char *gpu, struct error *err)
{
    const struct usage usage = {.options = (const struct option[]){{0}}};
    const struct arguments none = {.usage = &usage};
    struct submission *submission = &auditor->submission;
    if (!submission_prepare(submission, &auditor->lookup_request->kernel.spec->path, 1, &none,
                            err)) {
        return false;
    }
    if (gpu) {
        strings_add(&submission->request.devices, gpu);
    }
    auditor->farm = farm_open(&none, NULL, submission, err);
    return auditor->farm != NULL;
}

static void set_member(cJSON *document, const char *key, cJSON *value)
{
    cJSON_DeleteItemFromObjectCaseSensitive(document, key);
    cJSON_AddItemToObject(document, key, value);
}

static void write_spec(const struct auditor *auditor, const struct strings *flags, struct text *out)
{
    cJSON *document = cJSON_Duplicate(auditor->lookup_request->kernel.spec->document, true);
    if (flags) {
        set_member(document, "flags",
                   flags->count
                       ? cJSON_CreateStringArray((const char **)flags->items, (int)flags->count)
                       : cJSON_CreateArray());
    }
    if (auditor->compiler) {
        set_member(document, "compiler", cJSON_CreateString(auditor->compiler));
    }
    json_write(out, document);
    cJSON_Delete(document);
}

// Sends a spec with the request's flags in place of the user's, which is the submission's first
// file.
static bool submit(struct auditor *auditor, const struct strings *flags, int64_t *job,
                   struct error *err)
{
    struct submission *submission = &auditor->submission;
    struct text json = {0};
    write_spec(auditor, flags, &json);
    int fd = file_in_memory(json.data, json.length);
    free(submission->local_paths.items[0]);
    submission->local_paths.items[0] = xformat("/proc/self/fd/%d", fd);
    submission->request.files[0].digest = digest_of(json.data, json.length);
    bool ok = (fd >= 0 || error_errno(err, "copy the spec")) &&
              submission_send(submission, farm_link(auditor->farm), job, err);
    close(fd);
    text_clear(&json);
    return ok;
}

static bool run_job(struct auditor *auditor, const struct audit_request *request,
                    const struct strings *shapes, struct job_status *out, struct error *err)
{
    if (!auditor->farm && !start(auditor, request->gpu, err)) {
        return false;
    }
    struct job_request *job = &auditor->submission.request;
    job->nonce = token_new_nonce();
    job->is_try = true;
    job->skip_audit = request->skip_audit;
    strings_clear(&job->shapes);
    strings_add_all(&job->shapes, shapes);
    strings_clear(&job->try_words);
    space_config_words(request->space, request->config, &job->try_words);
    int64_t id = 0;
    return submit(auditor, request->flags, &id, err) &&
           follow_job(auditor->farm, id, FOLLOW_QUIETLY, out, err) &&
           (out->state != JOB_CANCELLED || error_failed(err, "interrupted"));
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

static char *result_key(const struct audit_request *request, const char *shape)
{
    char *config = space_config_json(request->space, request->config);
    char *flags = request->flags ? strings_command_line(request->flags) : xstrdup("");
    char *key = xformat("%d\n%s\n%s\n%s", request->skip_audit, config, flags, shape);
    free(flags);
    free(config);
    return key;
}

static struct audit_result *find_result(const struct auditor *auditor,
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
        struct audit_result *result = find_result(auditor, request, shape);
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
        if (!find_result(auditor, request, shapes->items[i])) {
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

const struct audit_result *auditor_result(const struct auditor *auditor,
                                          const struct audit_request *request, const char *shape)
{
    return find_result(auditor, request, shape);
}

static void result_free(void *pointer)
{
    struct audit_result *result = pointer;
    free(result->reason);
    audit_findings_clear(&result->findings);
    free(result);
}

void auditor_clear(struct auditor *auditor)
{
    farm_close(auditor->farm);
    submission_clear(&auditor->submission);
    map_clear(&auditor->results, result_free);
}
