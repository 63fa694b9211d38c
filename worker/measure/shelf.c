#include "worker/measure/shelf.h"

#include "worker/measure/memory.h"

enum {
    MAX_DATASETS = 64
};

void shelf_add(struct shelf *shelf, struct dataset *dataset)
{
    if (shelf->count > 0) {
        dataset_bequeath(shelf->datasets[shelf->count - 1], false);
    }
    *ARRAY_PUSH(shelf->datasets, shelf->count) = dataset;
    dataset_bequeath(dataset, true);
}

struct dataset *shelf_find(struct shelf *shelf, const struct digest *id)
{
    for (size_t i = 0; i < shelf->count; i++) {
        struct dataset *dataset = shelf->datasets[i];
        if (digest_equal(&dataset->id, id)) {
            if (i + 1 < shelf->count) {
                ARRAY_REMOVE(shelf->datasets, shelf->count, i);
                shelf_add(shelf, dataset);
            }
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
