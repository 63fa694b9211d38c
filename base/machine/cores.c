// Each core has two bytes in the lock file, which itself stays empty. Timers share the gate byte
// from the moment that they want the core, and then take the seat byte alone. Compilers share the
// seat, and do not sit down while anyone is at the gate.
#include "base/machine/cores.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/machine/core_list.h"

struct cores {
    char *path;
    struct core_list list;
};

static off_t gate_byte(int id)
{
    return 2 * (off_t)id;
}

static off_t seat_byte(int id)
{
    return gate_byte(id) + 1;
}

// The file appears with its final mode, so that no other user finds it closed to them.
static bool create_lock_file(const char *path)
{
    char *temporary = xformat("%s.XXXXXX", path);
    int fd = mkostemp(temporary, O_CLOEXEC);
    bool exists =
        fd >= 0 && fchmod(fd, 0666) == 0 && (link(temporary, path) == 0 || errno == EEXIST);
    int cause = errno;
    if (fd >= 0) {
        unlink(temporary);
        close(fd);
    }
    free(temporary);
    errno = cause;
    return exists;
}

// Never with O_CREAT, which Linux refuses on another user's file in a sticky folder.
static int open_lock_file(const struct cores *cores, struct error *err)
{
    const int flags = O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY;
    int fd = open(cores->path, flags);
    bool is_missing = fd < 0 && errno == ENOENT;
    if (is_missing && create_lock_file(cores->path)) {
        fd = open(cores->path, flags);
    }
    if (fd < 0) {
        error_set_errno(err, ERROR_FAILED, "open the lock on the cores, '%s'", cores->path);
        error_append(err, "; %sset TUNE_CORES_LOCK to a file that every run can write",
                     is_missing ? "" : "remove it, or ");
    }
    return fd;
}

struct cores *cores_new(struct error *err)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
        error_set_errno(err, ERROR_FAILED, "list the processor's cores");
        return NULL;
    }
    return cores_new_among(&allowed, err);
}

struct cores *cores_new_among(const cpu_set_t *allowed, struct error *err)
{
    const char *path = getenv("TUNE_CORES_LOCK");
    struct cores *cores = xcalloc(1, sizeof *cores);
    cores->path = xstrdup(path && *path ? path : "/dev/shm/tune-cores.lock");
    int fd = open_lock_file(cores, err);
    if (fd < 0) {
        cores_free(cores);
        return NULL;
    }
    close(fd);
    cores->list = core_list_read(allowed);
    return cores;
}

const char *cores_lock_path(const struct cores *cores)
{
    return cores->path;
}

size_t cores_count(const struct cores *cores)
{
    return cores->list.count;
}

void cores_free(struct cores *cores)
{
    if (cores) {
        free(cores->path);
        free(cores->list.items);
        free(cores);
    }
}

cpu_set_t cores_timing_cpus(const struct cores *cores, size_t threads)
{
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    for (size_t i = 0; i < threads && i < cores->list.count; i++) {
        const struct core *core = &cores->list.items[cores->list.count - 1 - i];
        CPU_SET(core->first_cpu, &cpus);
        if (threads > cores->list.count) {
            CPU_OR(&cpus, &cpus, &core->cpus);
        }
    }
    return cpus;
}

// Goes by rising id, as all timers do, so that no two wait for each other.
static bool lock_each(int fd, const cpu_set_t *ids, short type, off_t (*byte_of)(int id))
{
    bool held = true;
    for (int id = 0, left = CPU_COUNT(ids); held && left > 0; id++) {
        if (CPU_ISSET(id, ids)) {
            held = file_lock_byte(fd, F_OFD_SETLKW, type, byte_of(id));
            left--;
        }
    }
    return held;
}

bool cores_claim_timing(const struct cores *cores, size_t threads, bool everything,
                        struct cores_claim *claim, struct error *err)
{
    *claim = (struct cores_claim){open_lock_file(cores, err), cores_timing_cpus(cores, threads)};
    if (claim->fd < 0) {
        return false;
    }
    size_t first = everything || threads >= cores->list.count ? 0 : cores->list.count - threads;
    cpu_set_t ids;
    CPU_ZERO(&ids);
    for (size_t i = first; i < cores->list.count; i++) {
        CPU_SET(cores->list.items[i].id, &ids);
    }
    bool held = lock_each(claim->fd, &ids, F_RDLCK, gate_byte) &&
                lock_each(claim->fd, &ids, F_WRLCK, seat_byte);
    if (!held) {
        error_set_errno(err, ERROR_FAILED, "wait for the timing cores");
        cores_release(claim);
    }
    return held;
}

// A GPU has one byte, far beyond those of the cores.
bool cores_claim_gpu(const struct cores *cores, const char *name, struct cores_claim *claim,
                     struct error *err)
{
    *claim = (struct cores_claim){open_lock_file(cores, err), cores_timing_cpus(cores, SIZE_MAX)};
    off_t byte = (off_t)(hash_quick(name, strlen(name)) >> 2 | UINT64_C(1) << 32);
    if (claim->fd >= 0 && !file_lock_byte(claim->fd, F_OFD_SETLKW, F_WRLCK, byte)) {
        error_set_errno(err, ERROR_FAILED, "wait for the GPU");
        cores_release(claim);
    }
    return claim->fd >= 0;
}

static bool is_wanted_for_timing(int fd, const struct core *core)
{
    struct flock probe = {.l_type = F_WRLCK, .l_start = gate_byte(core->id), .l_len = 1};
    return fcntl(fd, F_OFD_GETLK, &probe) == 0 && probe.l_type != F_UNLCK;
}

bool cores_claim_compiling(const struct cores *cores, size_t core, const atomic_bool *cancel,
                           struct cores_claim *claim)
{
    const struct core *wanted = &cores->list.items[core];
    *claim = (struct cores_claim){.fd = -1, .cpus = wanted->cpus};
    while (!cancel || !atomic_load(cancel)) {
        if (claim->fd < 0) {
            claim->fd = open_lock_file(cores, &(struct error){0});
        }
        if (claim->fd >= 0 && !is_wanted_for_timing(claim->fd, wanted) &&
            file_lock_byte(claim->fd, F_OFD_SETLK, F_RDLCK, seat_byte(wanted->id))) {
            return true;
        }
        clock_sleep_ms(CORES_POLL_MS);
    }
    cores_release(claim);
    return false;
}

bool cores_seat_take(struct cores_seat *seat, const atomic_bool *cancel)
{
    seat->is_waiting = true;
    bool taken = cores_claim_compiling(seat->cores, seat->core, cancel, &seat->claim);
    seat->is_waiting = false;
    return taken;
}

bool cores_seat_is_due(const struct cores_seat *seat)
{
    return clock_now_ms() >= seat->keeps_until_ms &&
           is_wanted_for_timing(seat->claim.fd, &seat->cores->list.items[seat->core]);
}

void cores_seat_yield(struct cores_seat *seat, const atomic_bool *cancel)
{
    enum {
        PATIENCE_MS = 500,
        TURN_MS = 100,
    };
    uint64_t started_ms = clock_now_ms();
    cores_release(&seat->claim);
    cores_seat_take(seat, cancel);
    uint64_t turns = seat->yielded_ms / PATIENCE_MS;
    seat->yielded_ms += clock_now_ms() - started_ms;
    if (seat->yielded_ms / PATIENCE_MS > turns) {
        seat->keeps_until_ms = clock_now_ms() + TURN_MS;
    }
}

void cores_release(struct cores_claim *claim)
{
    if (claim->fd >= 0) {
        close(claim->fd);
    }
    claim->fd = -1;
}
