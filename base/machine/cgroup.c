// cgroups(7) and proc(5) describe the files.
#include "base/machine/cgroup.h"

#include <math.h>

#include "base/machine/sysfs.h"

static bool lists_cpu(const char *controllers)
{
    char *padded = xformat(",%s,", controllers);
    bool listed = strstr(padded, ",cpu,");
    free(padded);
    return listed;
}

// Our group's path, from lines of "ID:CONTROLLERS:PATH". Version 2 lists no controllers.
static char *find_own_group(bool is_v2)
{
    char *lines = sysfs_text("/proc/self", "cgroup");
    char *group = NULL;
    for (char *rest = lines, *line; !group && (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        const char *controllers = strsep(&line, ":");
        if (line && (is_v2 ? !*controllers : lists_cpu(controllers))) {
            group = xstrdup(line);
        }
    }
    free(lines);
    return group ? group : xstrdup("");
}

// A group without a quota has "max" in version 2, and -1 in version 1.
static double quota_of_group(const char *folder, bool is_v2)
{
    double quota;
    double period;
    if (is_v2) {
        char *both = sysfs_text(folder, "cpu.max");
        char *next;
        quota = (double)strtoll(both, &next, 10);
        period = (double)strtoll(next, NULL, 10);
        free(both);
    } else {
        quota = (double)sysfs_number(folder, "cpu.cfs_quota_us", -1);
        period = (double)sysfs_number(folder, "cpu.cfs_period_us", -1);
    }
    return quota > 0 && period > 0 ? quota / period : INFINITY;
}

// `root` is the group that appears at `mount_point`. In a container that is often our own.
static double quota_under_mount(const char *root, const char *mount_point, bool is_v2)
{
    char *group = find_own_group(is_v2);
    size_t hidden = strcmp(root, "/") == 0 ? 0 : strlen(root);
    bool is_below = text_starts_with(group, root) && group[hidden] == '/';
    char *folder = xformat("%s%s", mount_point, is_below ? group + hidden : "");
    double least = quota_of_group(folder, is_v2);
    for (char *slash; (slash = strrchr(folder + strlen(mount_point), '/'));) {
        *slash = '\0';
        least = fmin(least, quota_of_group(folder, is_v2));
    }
    free(folder);
    free(group);
    return least;
}

// A line is "ID PARENT DEVICE ROOT MOUNT_POINT ... - TYPE SOURCE OPTIONS".
static double quota_of_mount(char *line)
{
    char *filesystem = strstr(line, " - cgroup");
    if (!filesystem) {
        return INFINITY;
    }
    bool is_v2 = text_starts_with(filesystem, " - cgroup2 ");
    bool limits_cpu = is_v2 || lists_cpu(strrchr(filesystem, ' ') + 1);
    const char *fields[5];
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        fields[i] = strsep(&line, " ");
    }
    return limits_cpu && line ? quota_under_mount(fields[3], fields[4], is_v2) : INFINITY;
}

double cgroup_cpu_quota(void)
{
    char *mounts = sysfs_text("/proc/self", "mountinfo");
    double least = INFINITY;
    for (char *rest = mounts, *line; (line = strsep(&rest, "\n"));) {
        least = fmin(least, quota_of_mount(line));
    }
    free(mounts);
    return least;
}
