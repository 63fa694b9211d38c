// A Kernel Tuner cache or T4 file as a space whose every configuration has been measured.
#pragma once

#include "base/map.h"
#include "schema/records/outcome.h"
#include "space/space.h"

struct recording_row {
    char *config; // Canonical JSON, as space_config_fit() takes it.
    enum outcome_status status;
    double cost; // Only if outcome_has_time().
};

struct recording {
    char *kernel;
    char *device;
    char *shape; // From shape_json().
    struct objective objective;
    struct space *space;        // Its valid configurations are the rows.
    struct recording_row *rows; // In the file's order. Of a configuration's repeats, the best.
    size_t row_count;
    size_t best;            // The best ok row.
    struct strings remarks; // For the user: that the file was cut short, or what was assumed.
    struct map row_by_config;
};

// A file with no ok row is an input error. Errors start with the file's name.
struct recording *recording_load(const char *path, struct error *err);
void recording_free(struct recording *recording);

// Null unless the space allows `config`. Takes constant time, and is safe on any thread.
const struct recording_row *recording_find(const struct recording *recording,
                                           const uint32_t *config);
