#include "base/sandbox/sandbox.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"

enum party {
    PARTY_JOB,
    PARTY_LAUNCHER,
    PARTY_THREAD, // Its processes can reach no more than it can, so it has the others' grants too.
    PARTY_COUNT,
};

struct sandbox {
    const struct sandbox_policy *policy;
    char *folder;
    struct ruleset rulesets[PARTY_COUNT]; // Each is made when first needed.
    struct strings environment;
    struct strings launcher_environment;
};

// Landlock's domains belong to threads too. So no caller of process_start() can forget to confine.
static _Thread_local struct sandbox *in_use;

struct sandbox *sandbox_new(const struct sandbox_policy *policy, const char *folder)
{
    static const char *const temporaries[] = {"TMPDIR", "CCACHE_TEMPDIR"};
    static const char *const caches[] = {"XDG_CACHE_HOME", "CCACHE_DIR", "POCL_CACHE_DIR",
                                         "CUDA_CACHE_PATH"};
    struct sandbox *sandbox = xcalloc(1, sizeof *sandbox);
    sandbox->policy = policy;
    sandbox->folder = xstrdup(folder);
    for (size_t i = 0; i < COUNT_OF(temporaries); i++) {
        strings_format(&sandbox->environment, "%s=%s", temporaries[i], folder);
    }
    strings_add_all(&sandbox->launcher_environment, &sandbox->environment);
    for (size_t i = 0; i < COUNT_OF(caches); i++) {
        strings_format(&sandbox->environment, "%s=%s/cache", caches[i], folder);
    }
    return sandbox;
}

void sandbox_free(struct sandbox *sandbox)
{
    if (!sandbox) {
        return;
    }
    for (size_t i = 0; i < PARTY_COUNT; i++) {
        if (sandbox->rulesets[i].abi) {
            close(sandbox->rulesets[i].fd);
        }
    }
    strings_clear(&sandbox->environment);
    strings_clear(&sandbox->launcher_environment);
    free(sandbox->folder);
    free(sandbox);
}

void sandbox_use(struct sandbox *sandbox)
{
    in_use = sandbox;
}

// A path that is gone, is closed to us or has become a link is left out.
static bool is_unreachable(int cause)
{
    return cause == ENOENT || cause == ELOOP || cause == EACCES || cause == ENOTDIR;
}

static bool allow_whole(const struct ruleset *ruleset, const char *path, bool writable)
{
    const struct open_how how = {.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};
    int fd = (int)syscall(SYS_openat2, AT_FDCWD, path, &how, sizeof how);
    if (fd < 0) {
        return is_unreachable(errno);
    }
    bool ok = ruleset_allow(ruleset, fd, writable);
    close(fd);
    return ok;
}

// Landlock has no rule that denies, so a folder with a secret beneath is allowed entry by entry.
static bool allow(const struct ruleset *ruleset, const struct strings *secrets, const char *path,
                  bool writable)
{
    bool has_secret = false;
    for (size_t i = 0; i < secrets->count; i++) {
        has_secret = has_secret || path_is_within(secrets->items[i], path);
    }
    if (!has_secret) {
        return allow_whole(ruleset, path, writable);
    }
    if (strings_contain(secrets, path)) {
        return true;
    }
    DIR *folder = opendir(path);
    if (!folder) {
        return is_unreachable(errno);
    }
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && !text_ends_with(name, ".token")) {
            char *inner = path_join(path, name);
            ok = allow(ruleset, secrets, inner, writable);
            free(inner);
        }
    }
    closedir(folder);
    return ok;
}

static bool allow_paths(const struct ruleset *ruleset, const struct sandbox_policy *policy,
                        const struct sandbox_paths *paths)
{
    bool ok = true;
    for (size_t i = 0; ok && i < paths->readable.count; i++) {
        ok = allow(ruleset, &policy->secrets, paths->readable.items[i], false);
    }
    for (size_t i = 0; ok && i < paths->writable.count; i++) {
        ok = allow(ruleset, &policy->secrets, paths->writable.items[i], true);
    }
    return ok;
}

static bool allow_own_folder(const struct ruleset *ruleset, const char *folder)
{
    int fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    bool ok = fd >= 0 && ruleset_allow(ruleset, fd, true);
    if (fd >= 0) {
        close(fd);
    }
    return ok;
}

// Null on failure, and errno says why.
static const struct ruleset *ruleset_for(struct sandbox *sandbox, enum party party)
{
    const struct sandbox_policy *policy = sandbox->policy;
    struct ruleset *kept = &sandbox->rulesets[party];
    if (kept->abi) {
        return kept;
    }
    struct ruleset made;
    if (!ruleset_open(&made, policy->abi)) {
        return NULL;
    }
    if (!allow_own_folder(&made, sandbox->folder) || !allow_paths(&made, policy, &policy->paths) ||
        (party >= PARTY_LAUNCHER && !allow_paths(&made, policy, &policy->launcher_paths)) ||
        (party >= PARTY_THREAD && !allow_paths(&made, policy, &policy->thread_paths))) {
        close(made.fd);
        return NULL;
    }
    *kept = made;
    return kept;
}

// A rule holds for a file and not for its name, and a board that is reset comes back as a new file.
static bool allow_port(const struct ruleset *ruleset, const struct sandbox_policy *policy)
{
    char *real = policy->port ? realpath(policy->port, NULL) : NULL;
    bool ok = !real || allow(ruleset, &policy->secrets, real, true);
    free(real);
    return ok;
}

bool sandbox_terms(const char *program, struct sandbox_terms *out)
{
    *out = (struct sandbox_terms){0};
    if (!in_use) {
        return true;
    }
    const struct sandbox_policy *policy = in_use->policy;
    bool is_launcher = program && policy->launcher && strcmp(program, policy->launcher) == 0;
    out->ruleset = ruleset_for(in_use, is_launcher ? PARTY_LAUNCHER : PARTY_JOB);
    out->environment = (is_launcher ? in_use->launcher_environment : in_use->environment).items;
    return out->ruleset && allow_port(out->ruleset, policy);
}

// The descriptor stays open, or /proc might give the folder a new inode, which no rule names.
static bool allow_own_threads(const struct ruleset *ruleset)
{
    int fd = open("/proc/self/task", O_PATH | O_CLOEXEC);
    return fd >= 0 && ruleset_allow(ruleset, fd, true);
}

// The ruleset is shared with the parent, so the child must not keep the means to add to it.
bool sandbox_enter(bool names_threads)
{
    if (!in_use) {
        return true;
    }
    struct sandbox *sandbox = in_use;
    in_use = NULL;
    if (names_threads) {
        sandbox->rulesets[PARTY_JOB] = (struct ruleset){0}; // It gets one of its own.
    }
    const struct ruleset *ruleset = ruleset_for(sandbox, PARTY_JOB);
    return ruleset && (!names_threads || allow_own_threads(ruleset)) && ruleset_enforce(ruleset) &&
           close(ruleset->fd) == 0 && chdir(sandbox->folder) == 0;
}

// Its processes' rulesets come first, since it may not list the folders that have a secret.
bool sandbox_confine_thread(struct sandbox *sandbox)
{
    sandbox_use(sandbox);
    file_require_regular();
    return ruleset_for(sandbox, PARTY_JOB) &&
           (!sandbox->policy->launcher || ruleset_for(sandbox, PARTY_LAUNCHER)) &&
           ruleset_for(sandbox, PARTY_THREAD) && ruleset_enforce(&sandbox->rulesets[PARTY_THREAD]);
}
