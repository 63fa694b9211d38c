// Sends jobs to the server.
#include <unistd.h>

#include "base/file.h"
#include "client/private_farm.h"
#include "client/submission.h"
#include "search/search.h"

static bool upload_missing(struct client *client, const struct submission *submission,
                           const struct reply *reply, struct error *err)
{
    for (size_t i = 0; i < reply->missing_count; i++) {
        size_t at = 0;
        while (at < submission->file_count &&
               !digest_equal(&submission->files[at].digest, &reply->missing[i])) {
            at++;
        }
        if (at < submission->file_count &&
            link_upload(client->link, submission->local_paths.items[at], &reply->missing[i], err) !=
                LINK_OK) {
            return error_wrap(err, "send '%s'", submission->local_paths.items[at]);
        }
    }
    return true;
}

// A T1 file may bring a budget, which any of the caller's replaces.
static void adopt_budget(struct client *client, const struct submission *submission,
                         struct job_request *job)
{
    const struct spec_remarks *own = &submission->specs[0].spec->remarks;
    bool has_budget = job->trials || job->total_trials || job->time_s > 0 || job->is_try;
    if (!has_budget && submission->spec_count == 1 && (own->trials || own->time_s > 0)) {
        job->trials = own->trials;
        job->time_s = own->time_s;
        client_note(client, "note: using the file's Budget; --trials or --time replaces it");
    }
}

bool client_submit(struct client *client, const struct submission *submission,
                   const struct job_request *options, int64_t *job, struct error *err)
{
    struct request request = {.kind = REQUEST_SUBMIT, .job = *options};
    request.job.nonce = token_new_nonce();
    request.job.files = submission->files;
    request.job.file_count = submission->file_count;
    request.job.specs = submission->remote_specs;
    adopt_budget(client, submission, &request.job);
    bool ok = strategy_find(options->strategy, err);
    for (size_t i = 0; ok && !client->options.token && i < submission->spec_count; i++) {
        ok = private_farm_start(client, submission->specs[i].spec, &options->devices, err);
    }
    *job = 0;
    for (int attempt = 0; ok && !*job && attempt < 3; attempt++) {
        struct reply reply;
        ok = client_call(client, &request, &reply, err) &&
             upload_missing(client, submission, &reply, err);
        *job = reply.job_id;
        reply_clear(&reply);
    }
    return ok && (*job || error_failed(err, "the server keeps losing the job's files"));
}

static void set_member(cJSON *document, const char *key, cJSON *value)
{
    cJSON_DeleteItemFromObjectCaseSensitive(document, key);
    cJSON_AddItemToObject(document, key, value);
}

static void write_spec(const struct spec *spec, const struct try_options *options, struct text *out)
{
    const struct strings *flags = options->flags;
    cJSON *document = cJSON_Duplicate(spec->document, true);
    if (flags) {
        set_member(document, "flags",
                   flags->count
                       ? cJSON_CreateStringArray((const char **)flags->items, (int)flags->count)
                       : cJSON_CreateArray());
    }
    if (options->compiler) {
        set_member(document, "compiler", cJSON_CreateString(options->compiler));
    }
    json_write(out, document);
    cJSON_Delete(document);
}

// Sends a spec with the options' flags and compiler in place of the user's, the first file.
static bool submit_edited(struct client *client, const struct submission *submission,
                          const struct try_options *options, const struct job_request *request,
                          int64_t *job, struct error *err)
{
    struct text json = {0};
    write_spec(submission->specs[0].spec, options, &json);
    int fd = file_in_memory(json.data, json.length);
    struct submission edited = *submission;
    edited.files = xcalloc(edited.file_count, sizeof *edited.files);
    memcpy(edited.files, submission->files, edited.file_count * sizeof *edited.files);
    edited.files[0].digest = digest_of(json.data, json.length);
    edited.local_paths = (struct strings){0};
    strings_add_all(&edited.local_paths, &submission->local_paths);
    free(edited.local_paths.items[0]);
    edited.local_paths.items[0] = xformat("/proc/self/fd/%d", fd);
    bool ok = (fd >= 0 || error_errno(err, "copy the spec")) &&
              client_submit(client, &edited, request, job, err);
    strings_clear(&edited.local_paths);
    free(edited.files);
    close(fd);
    text_clear(&json);
    return ok;
}

bool client_try(struct client *client, const struct submission *submission,
                const struct try_options *options, struct job_status *out, struct error *err)
{
    const struct job_request request = {
        .shapes = options->shapes,
        .devices = {(char **)&options->device, options->device != NULL},
        .is_try = true,
        .try_words = options->knobs,
        .skip_audit = options->skip_audit,
        .discounts_load = options->discounts_load,
    };
    int64_t job = 0;
    *out = (struct job_status){0};
    return (options->flags || options->compiler
                ? submit_edited(client, submission, options, &request, &job, err)
                : client_submit(client, submission, &request, &job, err)) &&
           client_follow(client, job, out, err);
}
