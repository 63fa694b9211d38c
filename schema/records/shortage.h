// Tells a failure that came from a lack of disk space, memory, descriptors or processes, which may
// since have passed.
#pragma once

#include "base/text.h"

// True if a failure's message, which may be null, speaks of such a lack.
bool shortage_is_named(const char *message);

// True if the disk that holds `folder` has fewer bytes than this free, or no room for a new file.
bool disk_is_full(const char *folder, uint64_t least_bytes);

// For a file of this size that is needed only briefly: `folder` if its disk has room, and else a
// folder in memory.
NEVER_NULL const char *folder_with_room(const char *folder, uint64_t bytes);

// For a program that failed, and may not have said why: a line that names the lack, if the disk
// that holds `folder` is full. Else "".
NEVER_NULL const char *shortage_of_disk(const char *folder);

// True if a memory limit, in bytes, is clearly above the one `before`, which is 0 if unknown.
bool shortage_has_eased(double before, double now);
