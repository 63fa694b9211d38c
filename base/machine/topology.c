#include "base/machine/topology.h"

#include <stdio.h>

#include "base/machine/sysfs.h"

#define CPU_FOLDER "/sys/devices/system/cpu"

enum {
    // Larger machines are servers, whose cores are alike. Reading a file for each of their CPUs
    // would take much longer than the lookup that needs the device's name.
    HYBRID_CPUS_MAX = 64,
    // Favoured cores lead the next by up to 13%, and dense or little ones trail by 24% or more.
    KIND_GAP_PERCENT = 18,
};

struct cpu {
    int number;
    bool is_atom;  // One of Intel's efficiency cores.
    int64_t model; // On Arm, the implementer and the part.
    int64_t speed; // In any unit, or 0.
    size_t kind;
};

static int64_t read_attribute(int cpu, const char *name, int64_t otherwise)
{
    char folder[64];
    snprintf(folder, sizeof folder, CPU_FOLDER "/cpu%d", cpu);
    return sysfs_number(folder, name, otherwise);
}

int topology_core_id(int cpu)
{
    return (int)read_attribute(cpu, "topology/thread_siblings_list", cpu);
}

int topology_last_cpu(const cpu_set_t *cpus)
{
    int cpu = CPU_SETSIZE - 1;
    while (cpu > 0 && !CPU_ISSET(cpu, cpus)) {
        cpu--;
    }
    return cpu;
}

static size_t list_cpus(struct cpu cpus[HYBRID_CPUS_MAX])
{
    const int64_t IMPLEMENTER_AND_PART = 0xff00fff0;
    const cpu_set_t online = sysfs_cpus(CPU_FOLDER, "online");
    if (CPU_COUNT(&online) > HYBRID_CPUS_MAX) {
        return 0;
    }
    const cpu_set_t atoms = sysfs_cpus("/sys/devices/cpu_atom", "cpus");
    size_t count = 0;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, &online)) {
            int64_t identity = read_attribute(cpu, "regs/identification/midr_el1", 0);
            cpus[count++] =
                (struct cpu){cpu, CPU_ISSET(cpu, &atoms), .model = identity & IMPLEMENTER_AND_PART};
        }
    }
    return count;
}

// False unless every CPU has the attribute, and they differ in it.
static bool read_speeds(struct cpu *cpus, size_t count, const char *attribute)
{
    int64_t speeds[HYBRID_CPUS_MAX];
    bool differ = false;
    for (size_t i = 0; i < count; i++) {
        speeds[i] = read_attribute(cpus[i].number, attribute, 0);
        if (speeds[i] <= 0) {
            return false;
        }
        differ |= speeds[i] != speeds[0];
    }
    for (size_t i = 0; i < count; i++) {
        cpus[i].speed = speeds[i];
    }
    return differ;
}

// Where nothing tells speeds apart, Arm's big cores are usually the last.
static int compare_quickest_first(const void *left, const void *right)
{
    const struct cpu *a = left;
    const struct cpu *b = right;
    if (a->is_atom != b->is_atom) {
        return a->is_atom - b->is_atom;
    }
    if (a->speed != b->speed) {
        return a->speed > b->speed ? -1 : 1;
    }
    return b->number - a->number;
}

// AMD ranks like cores in small steps over a wide range, so only a gap between neighbours counts.
static const struct cpu *find_quicker_alike(const struct cpu *sorted, size_t index)
{
    const struct cpu *cpu = &sorted[index];
    for (size_t i = index; i-- > 0;) {
        if (sorted[i].is_atom == cpu->is_atom && sorted[i].model == cpu->model) {
            bool is_near = 100 * cpu->speed >= (100 - KIND_GAP_PERCENT) * sorted[i].speed;
            return is_near ? &sorted[i] : NULL;
        }
    }
    return NULL;
}

void core_kinds_read(struct core_kinds *out)
{
    // The highest frequency comes last, since it changes when boost is switched off.
    static const char *const speed_attributes[] = {
        "cpu_capacity", "cpufreq/amd_pstate_highest_perf", "cpufreq/cpuinfo_max_freq"};
    struct cpu cpus[HYBRID_CPUS_MAX];
    size_t count = list_cpus(cpus);
    for (size_t i = 0; i < COUNT_OF(speed_attributes); i++) {
        if (read_speeds(cpus, count, speed_attributes[i])) {
            break;
        }
    }
    qsort(cpus, count, sizeof *cpus, compare_quickest_first);
    *out = (struct core_kinds){.count = 1, .have_own_models = true};
    for (size_t i = 0; i < count; i++) {
        const struct cpu *alike = find_quicker_alike(cpus, i);
        if (i > 0 && !alike) {
            out->count += out->count < CORE_KINDS_MAX;
            out->have_own_models &= cpus[i].model != cpus[i - 1].model;
        }
        cpus[i].kind = alike ? alike->kind : out->count - 1;
        CPU_SET(cpus[i].number, &out->cpus[cpus[i].kind]);
    }
}

size_t core_kinds_find(const struct core_kinds *kinds, int cpu)
{
    size_t kind = 0;
    while (kind + 1 < kinds->count && !CPU_ISSET(cpu, &kinds->cpus[kind])) {
        kind++;
    }
    return kind;
}

int core_kinds_timing_cpu(const struct core_kinds *kinds)
{
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    for (size_t kind = 0; kind < kinds->count; kind++) {
        cpu_set_t usable;
        CPU_AND(&usable, &allowed, &kinds->cpus[kind]);
        if (CPU_COUNT(&usable) > 0) {
            return topology_last_cpu(&usable);
        }
    }
    return topology_last_cpu(&allowed);
}

const char *core_kinds_name(const struct core_kinds *kinds, size_t kind)
{
    static const char *const names[CORE_KINDS_MAX] = {CORE_KIND_QUICKEST, "E-cores", "E2-cores",
                                                      "E3-cores"};
    return kinds->have_own_models ? NULL : names[kind];
}

int64_t topology_cache_bytes(int cpu, int level)
{
    const int MOST_CACHES = 4;
    int64_t kib = 0;
    for (int index = 0; kib == 0 && index < MOST_CACHES; index++) {
        char *folder = xformat("/sys/devices/system/cpu/cpu%d/cache/index%d", cpu, index);
        char *type = sysfs_text(folder, "type");
        if (!text_starts_with(type, "Instruction") && sysfs_number(folder, "level", 0) == level) {
            kib = sysfs_number(folder, "size", 0);
        }
        free(type);
        free(folder);
    }
    return kib << 10;
}
