#include "daemon/services/state.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "schema/records/shortage.h"
#include "schema/store/farm.h"
#include "schema/wire/state_folder.h"

enum {
    RESERVE_BYTES = 2 << 20
};

bool state_take(struct services *services, int *lock, struct error *err)
{
    const char *state = services->options->state;
    char *path = folder_make(state, 0700, err) ? realpath(state, NULL) : NULL;
    *lock = path ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (*lock < 0) {
        free(path);
        return error_errno(err, "use '%s' as the server's folder", state);
    }
    services->files_folder = path_join(path, STATE_FILES);
    services->work_folder = path_join(path, STATE_WORK);
    free(path);
    if (flock(*lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return error_failed(err, "another tune-server is using '%s'", state);
    }
    if (services->options->private_db && !folder_is_empty(state)) {
        return error_input(err, "--private removes '%s' at the end, so it must be empty", state);
    }
    if (!state_folder_prepare(state, err)) {
        return false;
    }
    folder_remove(services->work_folder);
    return folder_make(services->work_folder, 0700, err);
}

static void rescue_store(const struct services *services, struct store *store)
{
    struct error err;
    char *path = xformat("%s/rescued-%lld.db", services->options->state, (long long)time(NULL));
    if (store_rescue(store, path, &err)) {
        log_warning(services->log,
                    "what the store held is now in '%s': to go on with it, rename it %s", path,
                    STATE_STORE);
    } else {
        log_error(services->log, "what the store held could not be saved: %s", err.message);
    }
    free(path);
}

void state_leave(struct services *services)
{
    struct store *store = services->storage ? storage_store(services->storage) : NULL;
    folder_remove(services->options->private_db ? services->options->state : services->work_folder);
    if (store && !store_is_in_place(store)) {
        rescue_store(services, store);
    }
}

void state_tend_reserve(struct services *services)
{
    if (services->options->private_db) {
        return;
    }
    char *path = path_join(services->options->state, STATE_RESERVE);
    if (storage_trouble(services->storage) &&
        disk_is_full(services->work_folder, LEAST_FREE_BYTES)) {
        unlink(path);
    } else if (!file_exists(path) &&
               !disk_is_full(services->work_folder, LEAST_FREE_BYTES + 2 * RESERVE_BYTES)) {
        int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
        posix_fallocate(fd, 0, RESERVE_BYTES);
        close(fd);
    }
    free(path);
}
