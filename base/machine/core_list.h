// The cores that tune uses. Timing takes them from the last.
#pragma once

#include <sched.h>

struct core {
    int id;         // Its lowest CPU, whether or not we may use that one: equal in all processes.
    int first_cpu;  // The lowest that we may use.
    cpu_set_t cpus; // All that we may use.
    size_t kind;    // 0 for the quickest.
};

struct core_list {
    struct core *items; // The slowest kind first, and then by rising id.
    size_t count;
};

// The cores of the `allowed` CPUs, or as many of the last as a cgroup's quota covers. Free `items`.
struct core_list core_list_read(const cpu_set_t *allowed);
