// The commands that would give a lookup its answer.
#include "base/file.h"
#include "results/ship/query.h"
#include "schema/store/transfer.h"

static bool reads_snapshot(const struct query *query)
{
    const char *path = query->options.store_path;
    return path &&
           (query->store ? store_is_snapshot(query->store) : text_ends_with(path, ".snapshot"));
}

static void add_option(struct text *command, const char *name, const char *value)
{
    text_format(command, " --%s ", name);
    text_add_shell_word(command, value);
}

static void add_shapes(const struct query *query, const struct shape *shape, struct text *command)
{
    for (size_t i = 0; i < query->shape_count; i++) {
        const struct shape *asked = &query->shapes[i].shape;
        if (asked->count && (shape ? shape == asked : query->options.shapes->count > 0)) {
            char *text = shape_text(asked);
            add_option(command, "shape", text);
            free(text);
        }
    }
}

// A snapshot cannot be tuned into: the results go to a store, and from there to it.
static void add_store(const struct query *query, const char *kernel, struct text *command)
{
    if (!reads_snapshot(query)) {
        text_add(command, query->options.store_hint);
        return;
    }
    const char *snapshot = query->options.store_path;
    const char *store = strcmp(path_name(snapshot), "tune.db") == 0 ? "tuning.db" : "tune.db";
    add_option(command, "db", store);
    text_add(command, " && tune snapshot ");
    text_add(command, kernel);
    add_option(command, "db", store);
    add_option(command, "output", snapshot);
}

static char *name_kernel(const struct spec *spec)
{
    return spec ? strings_command_line(&spec->operands) : xstrdup("SPEC");
}

char *query_words(const struct query *query, const struct shape *shape)
{
    char *kernel = name_kernel(query->kernel.spec);
    struct text words = {0};
    text_add(&words, kernel);
    add_shapes(query, shape, &words);
    text_add(&words, query->options.store_hint);
    free(kernel);
    return text_take(&words);
}

char *query_tuning_command(const struct query *query, const struct shape *shape)
{
    struct spec *found = query->kernel.spec ? NULL : kernel_ref_find_spec(query->kernel.name);
    const struct spec *spec = found ? found : query->kernel.spec;
    const char *device = query->options.device;
    char *kernel = name_kernel(spec);
    struct text command = {0};
    text_format(&command, "tune run %s", kernel);
    if (!spec || !spec->shares_winner) { // One run tunes all of the shapes that share a winner.
        add_shapes(query, shape, &command);
    }
    if (device && strcmp(device, "all") != 0) {
        add_option(&command, "device", device);
    }
    add_store(query, kernel, &command);
    free(kernel);
    spec_free(found);
    return text_take(&command);
}

void query_suggest_run(const struct query *query, const struct shape *shape, struct error *err)
{
    const struct spec *spec = query->kernel.spec;
    bool is_unlisted =
        shape && spec && spec->shares_winner && !spec_shares_winner_with(spec, shape);
    char *command = query_tuning_command(query, shape);
    error_append(err, "\nTo tune it%s%s: %s", is_unlisted ? ", once the spec lists that shape" : "",
                 query->options.device ? ", with a worker on that device" : "", command);
    free(command);
}
