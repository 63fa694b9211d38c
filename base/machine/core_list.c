#include "base/machine/core_list.h"

#include "base/alloc.h"
#include "base/machine/cgroup.h"
#include "base/machine/topology.h"

static void add_cpu(struct core_list *cores, int cpu, size_t kind)
{
    int id = topology_core_id(cpu);
    size_t at = 0;
    while (at < cores->count && cores->items[at].id != id) {
        at++;
    }
    if (at == cores->count) {
        *ARRAY_PUSH(cores->items, cores->count) =
            (struct core){.id = id, .first_cpu = cpu, .kind = kind};
    }
    CPU_SET(cpu, &cores->items[at].cpus);
}

static int compare_slowest_first(const void *left, const void *right)
{
    const struct core *a = left;
    const struct core *b = right;
    return a->kind != b->kind ? (int)b->kind - (int)a->kind : a->id - b->id;
}

// Keeps no more CPUs than the quota lets us keep busy, each on a core of its own.
static void fit_quota(struct core_list *cores, double quota)
{
    while (cores->count > 1 && (double)cores->count > quota) {
        ARRAY_REMOVE(cores->items, cores->count, 0);
    }
    for (size_t i = 0; i < cores->count; i++) {
        CPU_ZERO(&cores->items[i].cpus);
        CPU_SET(cores->items[i].first_cpu, &cores->items[i].cpus);
    }
}

struct core_list core_list_read(const cpu_set_t *allowed)
{
    struct core_list cores = {0};
    struct core_kinds kinds;
    core_kinds_read(&kinds);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, allowed)) {
            add_cpu(&cores, cpu, core_kinds_find(&kinds, cpu));
        }
    }
    if (cores.count > 1) {
        qsort(cores.items, cores.count, sizeof *cores.items, compare_slowest_first);
    }
    double quota = cgroup_cpu_quota();
    if (quota < CPU_COUNT(allowed)) {
        fit_quota(&cores, quota);
    }
    return cores;
}
