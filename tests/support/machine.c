#include "tests/support/machine.h"

#include "base/text.h"
#include "tests/support/suite.h"

void machine_write(const char *path, const char *contents)
{
    write_file(until_test_ends(xformat("machine%s", path)),
               until_test_ends(xformat("%s\n", contents)));
    setenv("TUNE_SYSFS_ROOT", absolute_path("machine"), true);
}

void machine_write_cpus(const char *attribute, const char *values)
{
    int count = 0;
    for (char *rest = until_test_ends(xstrdup(values)); rest; count++) {
        const char *path =
            until_test_ends(xformat("/sys/devices/system/cpu/cpu%d/%s", count, attribute));
        machine_write(path, strsep(&rest, " "));
    }
    machine_write("/sys/devices/system/cpu/online", until_test_ends(xformat("0-%d", count - 1)));
}
