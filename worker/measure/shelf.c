#include "worker/measure/shelf.h"

#include <unistd.h>

#include "worker/measure/memory.h"

enum {
    MAX_DATASETS = 64
};

// Children inherit the buffers of this dataset, which may be null, and of no other here.
static void pass_on(struct shelf *shelf, const struct dataset *dataset)
{
    if (shelf->inherited && shelf->inherited != dataset) {
        dataset_bequeath(shelf->inherited, false);
    }
    if (dataset && shelf->inherited != dataset) {
        dataset_bequeath(dataset, true);
    }
    shelf->inherited = dataset;
}

void shelf_add(struct shelf *shelf, struct dataset *dataset)
{
    *ARRAY_PUSH(shelf->datasets, shelf->count) = dataset;
    pass_on(shelf, dataset);
}

void shelf_close_others(const struct shelf *shelf)
{
    for (size_t i = 0; i < shelf->count; i++) {
        const struct dataset *dataset = shelf->datasets[i];
        for (size_t j = 0; dataset != shelf->inherited && j < dataset->workload.library_count;
             j++) {
            close(dataset->libraries[j]);
        }
    }
}

struct dataset *shelf_find(struct shelf *shelf, const struct digest *id)
{
    for (size_t i = 0; i < shelf->count; i++) {
        struct dataset *dataset = shelf->datasets[i];
        if (digest_equal(&dataset->id, id)) {
            ARRAY_REMOVE(shelf->datasets, shelf->count, i);
            shelf_add(shelf, dataset);
            return dataset;
        }
    }
    return NULL;
}

static bool has_room(const struct shelf *shelf, double bytes)
{
    double held = 0;
    for (size_t i = 0; i < shelf->count; i++) {
        held += (double)dataset_bytes(shelf->datasets[i]);
    }
    return shelf->count < MAX_DATASETS && held + bytes <= shelf->budget_bytes &&
           bytes <= memory_available() / 2;
}

bool shelf_make_room(struct shelf *shelf, const struct workload *workload, struct error *err)
{
    double bytes = dataset_estimate_bytes(workload);
    pass_on(shelf, NULL); // The new workload's set-up and reference run before it is added.
    while (shelf->count > 0 && bytes < memory_total() && !has_room(shelf, bytes)) {
        dataset_free(shelf->datasets[0]);
        ARRAY_REMOVE(shelf->datasets, shelf->count, 0);
    }
    double available = memory_available();
    return bytes <= available ||
           error_failed(err,
                        "the args and their expected values need %.0f MB of memory, and the "
                        "worker has %.0f MB free; free some, or tune a smaller shape",
                        bytes / 1e6, available / 1e6);
}
