#include "schema/records/shortage.h"

#include <sys/statvfs.h>

bool shortage_is_named(const char *message)
{
    static const char *const signs[] = {
        "No space left on device",
        "Disk quota exceeded",
        "disk is full",
        "File size limit exceeded",
        "File too large",
        "Cannot allocate memory",
        "out of memory",
        "Too many open files",
        "Resource temporarily unavailable",
        "Cannot fork",
        "memory exhausted",
        "MemoryError",
        "std::bad_alloc",
        "on signal 9 ",
        "with status 137",
        "failed to map segment",
    };
    for (size_t i = 0; message && i < COUNT_OF(signs); i++) {
        if (strcasestr(message, signs[i])) {
            return true;
        }
    }
    return false;
}

bool disk_is_full(const char *folder, uint64_t least_bytes)
{
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 &&
           ((disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < least_bytes) ||
            (disk.f_files > 0 && disk.f_favail == 0));
}

const char *folder_with_room(const char *folder, uint64_t bytes)
{
    const uint64_t SPARE_BYTES = 16 << 20;
    return disk_is_full(folder, bytes + SPARE_BYTES) ? "/dev/shm" : folder;
}

const char *shortage_of_disk(const char *folder)
{
    const uint64_t LEAST_BYTES = 1 << 20;
    return disk_is_full(folder, LEAST_BYTES)
               ? "\nThe disk is full, so a later run will measure it again."
               : "";
}

// Machines of one kind report totals that differ a little.
bool shortage_has_eased(double before, double now)
{
    return before > 0 && now > 1.1 * before;
}
