// The small files in which Linux describes the machine, under /sys and /proc. $TUNE_SYSFS_ROOT
// names a folder that has copies of them, to be read in their place.
#pragma once

#include <sched.h>

#include "base/text.h"

// A file in an absolute folder, to be freed. Empty if it cannot be read.
NEVER_NULL char *sysfs_text(const char *folder, const char *name);

// The number that the file starts with, in decimal or after "0x", or `otherwise`.
int64_t sysfs_number(const char *folder, const char *name, int64_t otherwise);

// A list such as "0-3,8". Empty if there is no such file.
cpu_set_t sysfs_cpus(const char *folder, const char *name);
