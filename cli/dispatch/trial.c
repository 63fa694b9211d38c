#include "cli/dispatch/trial.h"

#include "base/file.h"
#include "base/shape.h"
#include "cli/follow.h"

// The build's own --join, --device and --shape are not meant for the farm.
static bool start(struct trials *trials, struct error *err)
{
    const struct usage usage = {.options = (const struct option[]){{0}}};
    const struct arguments none = {.usage = &usage};
    return submission_prepare(&trials->submission, &trials->library->spec->path, 1, &none, err) &&
           (trials->farm = farm_open(&none, NULL, &trials->submission, err));
}

// Puts a spec with these flags in place of the user's, which is the submission's first file.
static bool set_flags(struct trials *trials, const struct strings *flags, struct error *err)
{
    cJSON *document = cJSON_Duplicate(trials->library->spec->document, true);
    cJSON_DeleteItemFromObjectCaseSensitive(document, "flags");
    cJSON_AddItemToObject(document, "flags",
                          cJSON_CreateStringArray((const char **)flags->items, (int)flags->count));
    struct text json = {0};
    json_write(&json, document);
    char **path = &trials->submission.local_paths.items[0];
    free(*path);
    *path = path_join(trials->library->folder, "spec.json");
    trials->submission.request.files[0].digest = digest_of(json.data, json.length);
    bool ok = file_write(*path, json.data, json.length, 0600, err);
    text_clear(&json);
    cJSON_Delete(document);
    return ok;
}

bool trials_run(struct trials *trials, const struct variant *variant, const struct strings *flags,
                const struct strings *shapes, struct job_status *out, struct error *err)
{
    *out = (struct job_status){0};
    if ((!trials->farm && !start(trials, err)) || !set_flags(trials, flags, err)) {
        return false;
    }
    struct job_request *request = &trials->submission.request;
    request->nonce = token_new_nonce();
    request->is_try = true;
    strings_clear(&request->shapes);
    strings_add_all(&request->shapes, shapes);
    strings_clear(&request->try_words);
    space_config_words(variant->problem->space, variant->config, &request->try_words);
    int64_t job = 0;
    return submission_send(&trials->submission, farm_link(trials->farm), &job, err) &&
           follow_job(trials->farm, job, FOLLOW_QUIETLY, out, err) &&
           (out->state != JOB_CANCELLED || error_failed(err, "interrupted"));
}

void trials_end(struct trials *trials)
{
    farm_close(trials->farm);
    submission_clear(&trials->submission);
}

static struct trial_verdict verdict_of_task(const struct task_status *task)
{
    static const char *const reasons[OUTCOME_STATUS_COUNT] = {
        [OUTCOME_WRONG] = "it gives a wrong answer",
        [OUTCOME_CRASH] = "it crashes",
        [OUTCOME_TIMEOUT] = "it runs out of time",
        [OUTCOME_BUILD_ERROR] = "it does not build on this machine",
    };
    for (size_t status = 0; status < OUTCOME_STATUS_COUNT; status++) {
        if (task->counts[status]) {
            return (struct trial_verdict){status == OUTCOME_OK,
                                          status == OUTCOME_WRONG || status == OUTCOME_CRASH,
                                          reasons[status]};
        }
    }
    return (struct trial_verdict){.reason = task->error};
}

struct trial_verdict trial_verdict(const struct job_status *status, const char *shape)
{
    struct trial_verdict verdict = {0};
    for (size_t i = 0; i < status->task_count; i++) {
        char *text = shape_json_text(status->tasks[i].shape);
        verdict = strcmp(text, shape) == 0 ? verdict_of_task(&status->tasks[i]) : verdict;
        free(text);
    }
    if (!verdict.reason) {
        verdict.reason = status->error ? status->error : "it was not run";
    }
    return verdict;
}
