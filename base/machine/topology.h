// Which CPUs share a core, and the kinds of core that a hybrid processor has: Intel's performance
// and efficiency cores, Arm's big and little ones, and AMD's classic and dense ones.
#pragma once

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

#define CORE_KIND_QUICKEST "P-cores"

enum {
    CORE_KINDS_MAX = 4
};

// Of the whole machine, wherever this process may run. Cores that only reach a slightly higher
// clock than their neighbours are no kind of their own.
struct core_kinds {
    cpu_set_t cpus[CORE_KINDS_MAX]; // The quickest first.
    size_t count;                   // 1 unless the processor is hybrid.
    bool have_own_models;           // As on Arm, so that the model already names the kind.
};

void core_kinds_read(struct core_kinds *out);

// The number of a CPU's kind.
size_t core_kinds_find(const struct core_kinds *kinds, int cpu);

// The last of the quickest CPUs that this thread may use, which is where timing starts.
int core_kinds_timing_cpu(const struct core_kinds *kinds);

// What a device's name says of kind number `kind`. Null if it need say nothing.
const char *core_kinds_name(const struct core_kinds *kinds, size_t kind);

// The lowest CPU of the core that `cpu` is part of.
int topology_core_id(int cpu);

// The size of a CPU's cache for data at level 1 or 2, or 0 if it is unknown.
int64_t topology_cache_bytes(int cpu, int level);

// The highest CPU in a set, or 0 if it is empty.
int topology_last_cpu(const cpu_set_t *cpus);
