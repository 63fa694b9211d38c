// A claim is a lock on one byte of a file beside the store. It cannot be on the store itself, since
// closing any descriptor of that drops the locks of all of this process's connections.
// Every user of the file shares a lock on byte 0, and the last one removes it.
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "schema/store/connection.h"

static bool was_removed(int fd, const char *path)
{
    struct stat opened;
    struct stat named;
    return fstat(fd, &opened) != 0 || stat(path, &named) != 0 || opened.st_ino != named.st_ino;
}

static void claims_open(struct store *store)
{
    char *path = store_companion_path(store, "-claims");
    while ((store->claims = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666)) >= 0) {
        file_lock_byte(store->claims, F_OFD_SETLKW, F_RDLCK, 0);
        if (!was_removed(store->claims, path)) {
            break;
        }
        close(store->claims);
    }
    free(path);
}

void claims_close(struct store *store)
{
    if (store->claims < 0) {
        return;
    }
    bool is_ours = lseek(store->claims, 0, SEEK_END) == 0; // We never write to it.
    if (is_ours && file_lock_byte(store->claims, F_OFD_SETLK, F_WRLCK, 0)) {
        char *path = store_companion_path(store, "-claims");
        unlink(path);
        free(path);
    }
    close(store->claims);
}

// Where locks cannot be had, the claim is granted: two runs of a task waste time, but lose nothing.
bool store_task_claim(struct store *store, int64_t task)
{
    if (store->claims < 0) {
        claims_open(store);
    }
    return file_lock_byte(store->claims, F_OFD_SETLK, F_WRLCK, task) ||
           (errno != EAGAIN && errno != EACCES);
}

void store_task_release(struct store *store, int64_t task)
{
    file_lock_byte(store->claims, F_OFD_SETLK, F_UNLCK, task);
}
