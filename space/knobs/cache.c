#include "space/knobs/cache.h"

#include "base/map.h"

enum {
    MOST_BYTES = 1 << 20 // Once it holds this much, it takes no more.
};

struct knob_cache {
    struct map knobs; // By describe()'s key.
    size_t bytes;
};

struct knob_cache *knob_cache_new(void)
{
    return xcalloc(1, sizeof(struct knob_cache));
}

static void release_knob(void *knob)
{
    knob_clear(knob);
    free(knob);
}

void knob_cache_free(struct knob_cache *cache)
{
    if (cache) {
        map_clear(&cache->knobs, release_knob);
        free(cache);
    }
}

static bool may_use(const cJSON *item, const char *name)
{
    bool found = cJSON_IsString(item) && strstr(item->valuestring, name);
    for (const cJSON *child = item->child; child && !found; child = child->next) {
        found = may_use(child, name);
    }
    return found;
}

// All that reading the knob depends on.
static struct text describe(const struct json *source, const struct scope *scope)
{
    struct text key = {0};
    text_add_bytes(&key, source->key, strlen(source->key) + 1);
    for (size_t i = 0; i < scope->count; i++) {
        const struct variable *size = scope->variables[i];
        if (may_use(source->item, size->name)) {
            text_add_bytes(&key, size->name, strlen(size->name) + 1);
            text_add_bytes(&key, &size->values->integer, sizeof size->values->integer);
        }
    }
    return key;
}

bool knob_cache_read(struct knob_cache *cache, struct knob *knob, const struct json *source,
                     const struct scope *scope, struct error *err)
{
    if (!cache) {
        return knob_read(knob, source, scope, err);
    }
    struct text key = describe(source, scope);
    const union map_value *known = map_find(&cache->knobs, key.data, key.length);
    bool ok = known || knob_read(knob, source, scope, err);
    if (known) {
        *knob = *(const struct knob *)known->pointer;
        knob->is_borrowed = true;
    } else if (ok && cache->bytes < MOST_BYTES) {
        map_put(&cache->knobs, key.data, key.length, NULL)->pointer = xmemdup(knob, sizeof *knob);
        cache->bytes += sizeof *knob + knob->arena.total;
        knob->is_borrowed = true;
    }
    text_clear(&key);
    return ok;
}
