// The datasets of recent workloads, so that a job can alternate among shapes at no cost.
#pragma once

#include "worker/measure/dataset.h"

// Starts with only `budget_bytes` set. Children inherit the last dataset found or added, alone.
struct dataset_cache {
    double budget_bytes;       // One dataset may exceed it.
    struct dataset **datasets; // The most recently used is last.
    size_t count;
    const struct dataset *inherited; // The only one whose buffers children get. May be null.
};

struct dataset *dataset_cache_find(struct dataset_cache *cache, const struct digest *id);

// Drops the least recently used datasets until this workload's fits. Fails if memory is short even
// then.
bool dataset_cache_make_room(struct dataset_cache *cache, const struct workload *workload,
                             struct error *err);

// Takes the dataset.
void dataset_cache_add(struct dataset_cache *cache, struct dataset *dataset);

// For a child: closes the libraries of the datasets that are not its own.
void dataset_cache_close_others(const struct dataset_cache *cache);
