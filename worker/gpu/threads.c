#include "worker/gpu/threads.h"

#include <dirent.h>

#include "base/alloc.h"

static int next_cpu(const cpu_set_t *cpus, int after)
{
    int cpu = (after + 1) % CPU_SETSIZE;
    while (!CPU_ISSET(cpu, cpus)) {
        cpu = (cpu + 1) % CPU_SETSIZE;
    }
    return cpu;
}

void threads_place(pid_t pid, const cpu_set_t *cpus, bool one_each)
{
    char *path = xformat("/proc/%d/task", pid);
    DIR *folder = CPU_COUNT(cpus) ? opendir(path) : NULL;
    int cpu = -1;
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        cpu_set_t own = *cpus;
        if (one_each && thread > 0 && thread != pid) {
            cpu = next_cpu(cpus, cpu);
            CPU_ZERO(&own);
            CPU_SET(cpu, &own);
        }
        if (thread > 0) {
            sched_setaffinity(thread, sizeof own, &own);
        }
    }
    if (folder) {
        closedir(folder);
    }
    free(path);
}
