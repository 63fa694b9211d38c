#include "client/submission.h"

#include <unistd.h>

#include "base/file.h"
#include "client/derive.h"
#include "client/state.h"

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
    char *path = path_join(folder, file->path);
    char *normal = path_normal(NULL, path);
    *ARRAY_PUSH(out->files, out->file_count) =
        (struct job_file){xstrdup(normal + strlen("/")), file->digest, file->executable};
    free(normal);
    free(path);
    strings_add_owned(&out->local_paths, path_join(spec->folder, file->path));
}

// A drafted spec needs a name beside its source's.
static char *name_of_spec(const struct spec *spec)
{
    return xformat("%s%s", path_name(spec->path), spec_path_is_source(spec->path) ? ".json" : "");
}

// Where to read the spec from, to be freed.
static char *place_document(struct submitted_spec *submitted, struct error *err)
{
    if (!submitted->spec->is_in_memory) {
        return xstrdup(submitted->spec->path);
    }
    struct text json = {0};
    json_write(&json, submitted->spec->document);
    submitted->document = file_in_memory(json.data, json.length);
    text_clear(&json);
    if (submitted->document < 0) {
        error_set_errno(err, ERROR_FAILED, "copy the spec");
        return NULL;
    }
    return xformat("/proc/self/fd/%d", submitted->document);
}

static bool add_files(struct submission *out, struct submitted_spec *submitted, struct error *err)
{
    const struct spec *spec = submitted->spec;
    const struct spec_manifest *manifest = &submitted->manifest;
    struct spec_file own = {0};
    char *place = place_document(submitted, err);
    if (!place || !digest_of_file(place, &own.digest, err)) {
        free(place);
        return false;
    }
    own.path = name_of_spec(spec);
    char *folder = copy_folder(spec, manifest, out->remote_specs.count);
    add_file(out, spec, folder, &own);
    xstrset(&out->local_paths.items[out->file_count - 1], place);
    free(place);
    strings_add(&out->remote_specs, out->files[out->file_count - 1].path);
    for (size_t i = 0; i < manifest->file_count; i++) {
        if (manifest->files[i].path[0] != '/' && strcmp(manifest->files[i].path, own.path) != 0) {
            add_file(out, spec, folder, &manifest->files[i]);
        }
    }
    free(own.path);
    free(folder);
    return true;
}

static bool describe_config(const struct problem *problem, const struct spec *spec,
                            const struct strings *knobs, struct try_plan *out, struct error *err)
{
    uint32_t *config = space_config_new(problem->space);
    bool ok = (space_default(problem->space, config, err) || error_wrap(err, "%s", spec->path)) &&
              (!knobs || (space_config_assign(problem->space, knobs, config, err) &&
                          space_check(problem->space, config, err)));
    if (ok && knobs) {
        out->words = space_config_line(problem->space, config);
        out->flops = problem->flops;
    }
    free(config);
    return ok;
}

// Checks the default on every shape or else, with `knobs`, their configuration on the first.
static bool check_shapes(const struct submitted_spec *submitted, const struct strings *chosen,
                         const struct strings *knobs, struct try_plan *out, struct error *err)
{
    const struct spec *spec = submitted->spec;
    struct spec_shape *shapes = NULL;
    size_t count = 0;
    bool ok = spec_choose_shapes(spec, chosen, &shapes, &count, err);
    for (size_t i = 0; ok && i < (knobs ? 1 : count); i++) {
        struct problem *problem = problem_new(spec, &submitted->manifest, &shapes[i].shape, err);
        ok = problem && describe_config(problem, spec, knobs, out, err);
        problem_free(problem);
    }
    if (ok && knobs) {
        out->shape = shape_text(&shapes[0].shape);
    }
    spec_shapes_free(shapes, count);
    return ok;
}

bool submission_plan_try(const struct submission *submission, const struct strings *shapes,
                         const struct strings *knobs, struct try_plan *out, struct error *err)
{
    *out = (struct try_plan){0};
    return check_shapes(&submission->specs[0], shapes, knobs, out, err);
}

static void note_analysis(const struct client *client, const struct spec *spec,
                          const struct strings *chosen)
{
    struct spec_shape *shapes = NULL;
    size_t count = 0;
    struct strings notes = {0};
    for (size_t i = 0; i < spec->remarks.guesses.count; i++) {
        client_note(client, "guess: %s", spec->remarks.guesses.items[i]);
    }
    if (spec->is_derived && spec_choose_shapes(spec, chosen, &shapes, &count, &(struct error){0})) {
        spec_derived_notes(spec, &shapes[0].shape, &notes);
    }
    for (size_t i = 0; i < notes.count; i++) {
        client_note(client, "note: %s", notes.items[i]);
    }
    strings_clear(&notes);
    spec_shapes_free(shapes, count);
}

// Takes over `spec`, which is null after an error.
static bool add_spec(struct client *client, struct submission *out, struct spec *spec,
                     const struct strings *shapes, struct error *err)
{
    struct submitted_spec *added = ARRAY_PUSH(out->specs, out->spec_count);
    if (!(added->spec = spec) || !spec_manifest(spec, &added->manifest, err) ||
        (shapes && !check_shapes(added, shapes, NULL, NULL, err))) {
        return false;
    }
    for (size_t i = 0; i < added->manifest.warnings.count; i++) {
        client_note(client, "warning: %s", added->manifest.warnings.items[i]);
    }
    return add_files(out, added, err);
}

struct submission *client_prepare(struct client *client, char *const *paths, size_t count,
                                  const struct spec_options *options, struct error *err)
{
    const struct strings *shapes = options->shapes ? options->shapes : &(struct strings){0};
    struct submission *submission = xcalloc(1, sizeof *submission);
    for (size_t i = 0; i < count; i++) {
        if (!add_spec(client, submission, spec_read(paths[i], options, err), shapes, err)) {
            submission_free(submission);
            return NULL;
        }
        note_analysis(client, submission->specs[i].spec, shapes);
    }
    return submission;
}

struct submission *client_prepare_spec(struct client *client, const struct spec *spec,
                                       struct error *err)
{
    struct submission *submission = xcalloc(1, sizeof *submission);
    if (!add_spec(client, submission, spec_copy(spec, err), NULL, err)) {
        submission_free(submission);
        return NULL;
    }
    return submission;
}

void submission_free(struct submission *submission)
{
    if (!submission) {
        return;
    }
    for (size_t i = 0; i < submission->spec_count; i++) {
        spec_free(submission->specs[i].spec);
        spec_manifest_clear(&submission->specs[i].manifest);
        if (submission->specs[i].document > 0) {
            close(submission->specs[i].document);
        }
    }
    free(submission->specs);
    strings_clear(&submission->local_paths);
    job_request_clear(&(struct job_request){.files = submission->files,
                                            .file_count = submission->file_count,
                                            .specs = submission->remote_specs});
    free(submission);
}
