#include "toolchain/cpu/shims.h"

#include "base/file.h"
#include "toolchain/cpu/shim.h"

enum {
    MAX_SHIM = 1 << 20
};

void shims_init(struct shims *shims)
{
    *shims = (struct shims){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void shims_clear(struct shims *shims)
{
    map_clear(&shims->objects, free);
    pthread_mutex_destroy(&shims->lock);
}

struct shim {
    char *source;
    struct strings options;
    struct digest recipe;
};

static bool compile(const struct host *host, struct attempt *attempt, struct shim *shim,
                    const char *path)
{
    char *source = attempt_path(attempt, "tune_call.c");
    bool ok =
        attempt_write(attempt, source, shim->source) &&
        host_compile_with(host, attempt, &languages[LANGUAGE_C], &shim->options, source, path);
    free(source);
    return ok;
}

// A build of its own, which other shapes share, and which is not among the candidate's commands.
static bool make(const struct host *host, struct attempt *candidate, struct shim *shim,
                 const char *path)
{
    struct build build = {0};
    text_add(&build.commands, "");
    text_add(&build.output, "");
    struct attempt attempt = *candidate;
    attempt.out = &build;
    struct error err;
    bool ok = true;
    if (build_cache_recall(host->task->cache, &shim->recipe, &build)) {
        ok = file_write(path, build.artifact.data, build.artifact.length, 0666, &err);
    } else if (compile(host, &attempt, shim, path)) {
        ok = file_read(path, MAX_SHIM, &build.artifact, &err);
    }
    if (!ok) {
        attempt_fail(&attempt, BUILD_FAULT, "%s", err.message);
    }
    build_cache_keep(host->task->cache, &shim->recipe, &build);
    ok = build.status == BUILD_DONE ||
         attempt_fail(candidate, build.status, "%s", build.output.data);
    build_clear(&build);
    return ok;
}

static char *find(struct shims *shims, const char *key)
{
    pthread_mutex_lock(&shims->lock);
    const union map_value *known = map_find(&shims->objects, key, strlen(key));
    char *path = known ? xstrdup(known->pointer) : NULL;
    pthread_mutex_unlock(&shims->lock);
    return path;
}

static void keep(struct shims *shims, const char *key, const char *path)
{
    pthread_mutex_lock(&shims->lock);
    union map_value *known = map_put(&shims->objects, key, strlen(key), NULL);
    known->pointer = known->pointer ? known->pointer : xstrdup(path);
    pthread_mutex_unlock(&shims->lock);
}

// Two threads may both make it, since one that waited could not stand still for timing.
bool shims_add(struct shims *shims, const struct host *host, struct attempt *attempt,
               const struct settings *settings, const char *symbol, struct strings *objects)
{
    struct shim shim = {0};
    shim.source = shim_source(host, settings, symbol, &shim.options);
    char *options = strings_join(&shim.options, " ");
    char *what = xformat("%s\n%s", options, shim.source);
    shim.recipe = build_recipe(host->task, NULL, what);
    const struct digest_hex key = digest_hex(&shim.recipe);
    char *path = find(shims, key.text);
    bool is_new = !path;
    path = is_new ? xformat("%s.%.8s.o", attempt->folder, key.text) : path;
    bool ok = !is_new || make(host, attempt, &shim, path);
    if (ok && is_new) {
        keep(shims, key.text, path);
    }
    strings_add_owned(objects, path);
    free(what);
    free(options);
    free(shim.source);
    strings_clear(&shim.options);
    return ok;
}
