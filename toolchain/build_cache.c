#include "toolchain/build_cache.h"

#include <pthread.h>

#include "base/map.h"

enum {
    MOST_BYTES = 64 << 20
};

struct build_cache {
    pthread_mutex_t lock;
    struct map builds; // By recipe.
    size_t bytes;
};

struct build_cache *build_cache_new(void)
{
    struct build_cache *cache = xcalloc(1, sizeof *cache);
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

static void build_free(void *build)
{
    build_clear(build);
    free(build);
}

void build_cache_free(struct build_cache *cache)
{
    if (cache) {
        map_clear(&cache->builds, build_free);
        pthread_mutex_destroy(&cache->lock);
        free(cache);
    }
}

static void build_append(struct build *to, const struct build *from)
{
    text_add_bytes(&to->artifact, from->artifact.data, from->artifact.length);
    text_add(&to->commands, from->commands.data);
    text_add(&to->output, from->output.data);
    to->code_size = from->code_size;
    to->took_ms = from->took_ms;
}

bool build_cache_recall(struct build_cache *cache, const struct digest *recipe, struct build *out)
{
    if (!cache) {
        return false;
    }
    pthread_mutex_lock(&cache->lock);
    const union map_value *kept = map_find(&cache->builds, recipe, sizeof *recipe);
    if (kept) {
        build_append(out, kept->pointer);
    }
    pthread_mutex_unlock(&cache->lock);
    return kept != NULL;
}

void build_cache_keep(struct build_cache *cache, const struct digest *recipe,
                      const struct build *build)
{
    if (!cache || build->status != BUILD_DONE) {
        return;
    }
    size_t size = build->artifact.length + build->commands.length + build->output.length;
    pthread_mutex_lock(&cache->lock);
    if (cache->bytes + size <= MOST_BYTES && !map_find(&cache->builds, recipe, sizeof *recipe)) {
        struct build *copy = xcalloc(1, sizeof *copy);
        build_append(copy, build);
        map_put(&cache->builds, recipe, sizeof *recipe, NULL)->pointer = copy;
        cache->bytes += size;
    }
    pthread_mutex_unlock(&cache->lock);
}
