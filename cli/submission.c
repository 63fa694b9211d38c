#include "cli/submission.h"

#include "base/file.h"
#include "cli/remote.h"
#include "cli/terminal.h"
#include "results/formats/spec_file.h"
#include "search/search.h"

// Where the spec's folder lies in the server's copy: deep enough for every "..", under the folders'
// real names, so that a path that leaves one and comes back finds its way.
static char *copy_folder(const struct spec *spec, const struct spec_manifest *manifest,
                         size_t index)
{
    size_t levels = 0;
    for (size_t i = 0; i < manifest->file_count; i++) {
        size_t needed = path_levels_up(manifest->files[i].path);
        levels = needed > levels ? needed : levels;
    }
    for (size_t i = 0; i < spec->includes.count; i++) {
        char *folder = xformat("%s/", spec->includes.items[i]);
        levels = path_levels_up(folder) > levels ? path_levels_up(folder) : levels;
        free(folder);
    }
    char *real = realpath(spec->folder, NULL);
    const char *tail = real ? real + strlen(real) : "";
    for (; real && levels > 0 && tail > real; levels--) {
        tail = memrchr(real, '/', tail - real);
    }
    char *folder = xformat("/%zu%s", index, tail);
    free(real);
    return folder;
}

static void add_file(struct submission *out, const struct spec *spec, const char *folder,
                     const struct spec_file *file)
{
    struct job_request *request = &out->request;
    char *path = path_join(folder, file->path);
    char *normal = path_normal(NULL, path);
    *ARRAY_PUSH(request->files, request->file_count) =
        (struct job_file){xstrdup(normal + strlen("/")), file->digest, file->executable};
    free(normal);
    free(path);
    strings_add_owned(&out->local_paths, path_join(spec->folder, file->path));
}

static bool add_files(struct submission *out, const struct spec *spec,
                      const struct spec_manifest *manifest, struct error *err)
{
    struct spec_file own = {.path = (char *)path_name(spec->path)};
    if (!digest_of_file(spec->path, &own.digest, err)) {
        return false;
    }
    char *folder = copy_folder(spec, manifest, out->request.specs.count);
    add_file(out, spec, folder, &own);
    strings_add(&out->request.specs, out->request.files[out->request.file_count - 1].path);
    for (size_t i = 0; i < manifest->file_count; i++) {
        if (manifest->files[i].path[0] != '/' && strcmp(manifest->files[i].path, own.path) != 0) {
            add_file(out, spec, folder, &manifest->files[i]);
        }
    }
    free(folder);
    return true;
}

static bool check_shape(const struct spec *spec, const struct spec_manifest *manifest,
                        const struct shape *shape, struct error *err)
{
    struct problem *problem = problem_new(spec, manifest, shape, err);
    uint32_t *config = problem ? space_config_new(problem->space) : NULL;
    bool ok = problem &&
              (space_default(problem->space, config, err) || error_wrap(err, "%s", spec->path));
    free(config);
    problem_free(problem);
    return ok;
}

static bool add_spec(struct submission *out, const char *path, struct error *err)
{
    struct spec *spec = spec_load(path, err);
    if (!spec) {
        return false;
    }
    *ARRAY_PUSH(out->specs, out->spec_count) = spec;
    struct spec_manifest manifest = {0};
    struct spec_shape *shapes = NULL;
    size_t count = 0;
    bool ok = spec_manifest(spec, &manifest, err) &&
              spec_choose_shapes(spec, &out->request.shapes, &shapes, &count, err);
    for (size_t i = 0; ok && i < count; i++) {
        ok = check_shape(spec, &manifest, &shapes[i].shape, err);
    }
    for (size_t i = 0; ok && i < manifest.warnings.count; i++) {
        terminal_say(stderr, "warning: %s\n", manifest.warnings.items[i]);
    }
    ok = ok && add_files(out, spec, &manifest, err);
    spec_shapes_free(shapes, count);
    spec_manifest_clear(&manifest);
    return ok;
}

bool submission_prepare(struct submission *out, char *const *paths, size_t count,
                        const struct arguments *args, struct error *err)
{
    *out = (struct submission){0};
    out->request = (struct job_request){
        .nonce = token_new_nonce(),
        .strategy = xstrdup(arguments_text(args, "strategy", NULL)),
        .seed = arguments_integer(args, "seed", 0),
        .trials = arguments_integer(args, "trials", 0),
        .total_trials = arguments_integer(args, "total-trials", 0),
        .time_s = arguments_number(args, "time", 0),
        .priority = arguments_integer(args, "priority", 0),
        .fresh = arguments_has(args, "fresh"),
        .no_cutoff = arguments_has(args, "no-cutoff"),
        .no_history = arguments_has(args, "no-history"),
    };
    strings_add_all(&out->request.shapes, arguments_list(args, "shape"));
    strings_add_all(&out->request.devices, arguments_list(args, "device"));
    bool ok = strategy_find(out->request.strategy, err);
    for (size_t i = 0; ok && i < count; i++) {
        ok = add_spec(out, paths[i], err);
    }
    return ok;
}

void submission_clear(struct submission *submission)
{
    for (size_t i = 0; i < submission->spec_count; i++) {
        spec_free(submission->specs[i]);
    }
    free(submission->specs);
    strings_clear(&submission->local_paths);
    job_request_clear(&submission->request);
}

static bool upload_missing(const struct submission *submission, struct link *link,
                           const struct reply *reply, struct error *err)
{
    const struct job_request *request = &submission->request;
    for (size_t i = 0; i < reply->missing_count; i++) {
        size_t at = 0;
        while (at < request->file_count &&
               !digest_equal(&request->files[at].digest, &reply->missing[i])) {
            at++;
        }
        if (at < request->file_count && link_upload(link, submission->local_paths.items[at],
                                                    &reply->missing[i], err) != LINK_OK) {
            return error_wrap(err, "send '%s'", submission->local_paths.items[at]);
        }
    }
    return true;
}

bool submission_send(const struct submission *submission, struct link *link, int64_t *job,
                     struct error *err)
{
    const struct request request = {.kind = REQUEST_SUBMIT, .job = submission->request};
    *job = 0;
    bool ok = true;
    for (int attempt = 0; ok && !*job && attempt < 3; attempt++) {
        struct reply reply;
        ok = remote_call(link, &request, &reply, err) &&
             upload_missing(submission, link, &reply, err);
        *job = reply.job_id;
        reply_clear(&reply);
    }
    return ok && (*job || error_failed(err, "the server keeps losing the job's files"));
}
