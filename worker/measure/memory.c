#include "worker/measure/memory.h"

#include <math.h>
#include <sys/resource.h>

#include "base/file.h"

// The number after `label` in one of the kernel's files, times `unit`, or else `unknown`.
static double read_figure(const char *path, const char *label, double unit, double unknown)
{
    struct text text = {0};
    bool ok = file_read(path, 1 << 20, &text, &(struct error){0}) && text.data;
    const char *at = ok ? strstr(text.data, label) : NULL;
    double figure = unknown;
    if (at) {
        char *end;
        double number = strtod(at + strlen(label), &end);
        figure = end > at + strlen(label) ? number * unit : unknown;
    }
    text_clear(&text);
    return figure;
}

// The tightest limit on our control group or one above it.
static double group_limit(void)
{
    struct text text = {0};
    bool ok = file_read("/proc/self/cgroup", 1 << 20, &text, &(struct error){0}) && text.data;
    char *group = ok ? strstr(text.data, "0::/") : NULL;
    double limit = INFINITY;
    for (char *end = group ? strchrnul(group, '\n') : NULL; end; end = strrchr(group, '/')) {
        *end = '\0';
        char *path = xformat("/sys/fs/cgroup%s/memory.max", group + strlen("0::"));
        limit = fmin(limit, read_figure(path, "", 1, INFINITY));
        free(path);
    }
    text_clear(&text);
    return limit;
}

double memory_total(void)
{
    return fmin(read_figure("/proc/meminfo", "MemTotal:", 1024, INFINITY), group_limit());
}

double memory_available(void)
{
    double ours = read_figure("/proc/self/status", "VmRSS:", 1024, 0);
    return fmin(read_figure("/proc/meminfo", "MemAvailable:", 1024, INFINITY),
                group_limit() - ours);
}

double memory_own_data(void)
{
    return read_figure("/proc/self/status", "VmData:", 1024, 0);
}

static double own_limit(int resource)
{
    struct rlimit limit;
    bool is_set = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return is_set ? (double)limit.rlim_cur : INFINITY;
}

double memory_allowance(double wanted)
{
    return fmin(wanted > 0 ? wanted : memory_total() / 2,
                fmin(own_limit(RLIMIT_DATA), own_limit(RLIMIT_AS)));
}
