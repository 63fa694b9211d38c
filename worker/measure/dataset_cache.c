#include "worker/measure/dataset_cache.h"

#include <unistd.h>

#include "worker/measure/memory.h"

enum {
    MAX_DATASETS = 64
};

// Children inherit the buffers of this dataset, which may be null, and of no other here.
static void pass_on(struct dataset_cache *cache, const struct dataset *dataset)
{
    if (cache->inherited && cache->inherited != dataset) {
        dataset_set_inherited(cache->inherited, false);
    }
    if (dataset && cache->inherited != dataset) {
        dataset_set_inherited(dataset, true);
    }
    cache->inherited = dataset;
}

void dataset_cache_add(struct dataset_cache *cache, struct dataset *dataset)
{
    *ARRAY_PUSH(cache->datasets, cache->count) = dataset;
    pass_on(cache, dataset);
}

void dataset_cache_close_others(const struct dataset_cache *cache)
{
    for (size_t i = 0; i < cache->count; i++) {
        const struct dataset *dataset = cache->datasets[i];
        if (dataset->file.fd >= 0) {
            close(dataset->file.fd);
        }
        for (size_t j = 0; dataset != cache->inherited && j < dataset->workload.library_count;
             j++) {
            close(dataset->libraries[j]);
        }
    }
}

struct dataset *dataset_cache_find(struct dataset_cache *cache, const struct digest *id)
{
    for (size_t i = 0; i < cache->count; i++) {
        struct dataset *dataset = cache->datasets[i];
        if (digest_equal(&dataset->id, id)) {
            ARRAY_REMOVE(cache->datasets, cache->count, i);
            dataset_cache_add(cache, dataset);
            return dataset;
        }
    }
    return NULL;
}

static bool has_room(const struct dataset_cache *cache, double bytes)
{
    double held = 0;
    for (size_t i = 0; i < cache->count; i++) {
        held += (double)dataset_bytes(cache->datasets[i]);
    }
    return cache->count < MAX_DATASETS && held + bytes <= cache->budget_bytes &&
           bytes <= memory_available() / 2;
}

bool dataset_cache_make_room(struct dataset_cache *cache, const struct workload *workload,
                             struct error *err)
{
    double bytes = dataset_estimate_bytes(workload);
    pass_on(cache, NULL); // The new workload's set-up and reference run before it is added.
    while (cache->count > 0 && bytes < memory_total() && !has_room(cache, bytes)) {
        dataset_free(cache->datasets[0]);
        ARRAY_REMOVE(cache->datasets, cache->count, 0);
    }
    double available = memory_available();
    return bytes <= available ||
           error_failed(err,
                        "the args and their expected values need %.0f MB of memory, and the "
                        "worker has %.0f MB free; free some, or tune a smaller shape",
                        bytes / 1e6, available / 1e6);
}
