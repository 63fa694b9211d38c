#include "worker/measure/dataset_cache.h"

#include <unistd.h>

#include "worker/measure/memory.h"

enum {
    MAX_DATASETS = 64
};

// Children inherit the buffers of this dataset, which may be null, and of no other here.
static void pass_on(struct dataset_cache *dataset_cache, const struct dataset *dataset)
{
    if (dataset_cache->inherited && dataset_cache->inherited != dataset) {
        dataset_bequeath(dataset_cache->inherited, false);
    }
    if (dataset && dataset_cache->inherited != dataset) {
        dataset_bequeath(dataset, true);
    }
    dataset_cache->inherited = dataset;
}

void dataset_cache_add(struct dataset_cache *dataset_cache, struct dataset *dataset)
{
    *ARRAY_PUSH(dataset_cache->datasets, dataset_cache->count) = dataset;
    pass_on(dataset_cache, dataset);
}

void dataset_cache_close_others(const struct dataset_cache *dataset_cache)
{
    for (size_t i = 0; i < dataset_cache->count; i++) {
        const struct dataset *dataset = dataset_cache->datasets[i];
        for (size_t j = 0;
             dataset != dataset_cache->inherited && j < dataset->workload.library_count; j++) {
            close(dataset->libraries[j]);
        }
    }
}

struct dataset *dataset_cache_find(struct dataset_cache *dataset_cache, const struct digest *id)
{
    for (size_t i = 0; i < dataset_cache->count; i++) {
        struct dataset *dataset = dataset_cache->datasets[i];
        if (digest_equal(&dataset->id, id)) {
            ARRAY_REMOVE(dataset_cache->datasets, dataset_cache->count, i);
            dataset_cache_add(dataset_cache, dataset);
            return dataset;
        }
    }
    return NULL;
}

static bool has_room(const struct dataset_cache *dataset_cache, double bytes)
{
    double held = 0;
    for (size_t i = 0; i < dataset_cache->count; i++) {
        held += (double)dataset_bytes(dataset_cache->datasets[i]);
    }
    return dataset_cache->count < MAX_DATASETS && held + bytes <= dataset_cache->budget_bytes &&
           bytes <= memory_available() / 2;
}

bool dataset_cache_make_room(struct dataset_cache *dataset_cache, const struct workload *workload,
                             struct error *err)
{
    double bytes = dataset_estimate_bytes(workload);
    pass_on(dataset_cache, NULL); // The new workload's set-up and reference run before it is added.
    while (dataset_cache->count > 0 && bytes < memory_total() && !has_room(dataset_cache, bytes)) {
        dataset_free(dataset_cache->datasets[0]);
        ARRAY_REMOVE(dataset_cache->datasets, dataset_cache->count, 0);
    }
    double available = memory_available();
    return bytes <= available ||
           error_failed(err,
                        "the args and their expected values need %.0f MB of memory, and the "
                        "worker has %.0f MB free; free some, or tune a smaller shape",
                        bytes / 1e6, available / 1e6);
}
