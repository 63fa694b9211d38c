#include "base/machine/sysfs.h"

#include <ctype.h>

#include "base/file.h"

char *sysfs_text(const char *folder, const char *name)
{
    const size_t LIMIT = 64 << 20;
    const char *root = secure_getenv("TUNE_SYSFS_ROOT");
    char *path = xformat("%s%s/%s", root ? root : "", folder, name);
    struct text contents = {0};
    if (!file_read_system(path, LIMIT, &contents)) {
        text_clear(&contents);
    }
    free(path);
    return text_take(&contents);
}

int64_t sysfs_number(const char *folder, const char *name, int64_t otherwise)
{
    char *contents = sysfs_text(folder, name);
    char *end;
    int64_t number = strtoll(contents, &end, 0);
    number = end == contents ? otherwise : number;
    free(contents);
    return number;
}

cpu_set_t sysfs_cpus(const char *folder, const char *name)
{
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    char *list = sysfs_text(folder, name);
    for (char *at = list; isdigit((unsigned char)*at); at += *at == ',') {
        long first = strtol(at, &at, 10);
        long last = *at == '-' ? strtol(at + 1, &at, 10) : first;
        for (long cpu = first; cpu <= last && cpu < CPU_SETSIZE; cpu++) {
            CPU_SET(cpu, &cpus);
        }
    }
    free(list);
    return cpus;
}
