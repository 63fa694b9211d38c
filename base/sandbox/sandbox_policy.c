#include "base/sandbox/sandbox_policy.h"

#include <errno.h>

#include "base/file.h"
#include "base/process.h"
#include "base/sandbox/landlock.h"

bool sandbox_paths_add(struct sandbox_paths *paths, const char *path, bool writable)
{
    char *real = realpath(path, NULL);
    if (!real) {
        return false;
    }
    // Each rule costs time in every build. Those under /usr are most of them.
    struct strings *list = writable ? &paths->writable : &paths->readable;
    bool is_covered = strings_contain(list, real) ||
                      (strings_contain(list, "/usr") && path_is_within(real, "/usr"));
    if (!is_covered) {
        strings_add(list, real);
    }
    free(real);
    return true;
}

static void add_each(struct sandbox_paths *paths, const char *folder, const char *const *names,
                     bool writable)
{
    for (; *names; names++) {
        char *path = path_join(folder, *names);
        sandbox_paths_add(paths, path, writable);
        free(path);
    }
}

// Landlock keeps other processes' memory, environment and descriptors in /proc from a job.
static void add_system(struct sandbox_paths *paths)
{
    static const char *const folders[] = {
        "usr", "bin",  "sbin", "lib",  "lib32",     "lib64",     "etc",
        "opt", "proc", "sys",  "snap", "nix/store", "gnu/store", "run/systemd/resolve",
        NULL};
    static const char *const devices[] = {"null", "zero", "full", "random", "urandom", NULL};
    add_each(paths, "/", folders, false);
    add_each(paths, "/dev", devices, true);
}

// Not their whole folder, which on a board may be the user's home.
static void add_own_programs(struct sandbox_paths *paths)
{
    static const char *const programs[] = {"tune",       "tune-server", "tune-worker", "tune-nvrtc",
                                           "tune-loops", "tune-parse",  NULL};
    char *folder = process_own_folder();
    add_each(paths, folder, programs, false);
    free(folder);
}

// A compiler or a Python in PREFIX/bin cannot run without the rest of its installation.
static void add_search_path(struct sandbox_paths *paths, const char *variable)
{
    static const char *const installed[] = {"../lib",     "../lib64",      "../libexec",
                                            "../include", "../pyvenv.cfg", NULL};
    char *folders = xstrdup(getenv(variable));
    for (char *rest = folders; rest;) {
        char *folder = path_normal(NULL, strsep(&rest, ":"));
        if (*folder == '/' && sandbox_paths_add(paths, folder, false) &&
            strcmp(path_name(folder), "bin") == 0) {
            add_each(paths, folder, installed, false);
        }
        free(folder);
    }
    free(folders);
}

static void add_search_paths(struct sandbox_paths *paths)
{
    static const char *const variables[] = {"PATH",
                                            "LIBRARY_PATH",
                                            "LD_LIBRARY_PATH",
                                            "CPATH",
                                            "C_INCLUDE_PATH",
                                            "CPLUS_INCLUDE_PATH",
                                            "PYTHONPATH",
                                            "CUDA_HOME",
                                            "OCL_ICD_VENDORS",
                                            "OCL_ICD_FILENAMES"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        add_search_path(paths, variables[i]);
    }
}

static bool add_granted(struct sandbox_paths *paths, const struct arguments *args, bool writable,
                        struct error *err)
{
    const char *option = writable ? "allow-write" : "allow-read";
    const struct strings *granted = arguments_list(args, option);
    for (size_t i = 0; i < granted->count; i++) {
        if (!sandbox_paths_add(paths, granted->items[i], writable)) {
            error_set_errno(err, ERROR_INPUT, "--%s '%s'", option, granted->items[i]);
            return false;
        }
    }
    return true;
}

static bool check_kernel(int abi, const struct arguments *args, const struct log *log,
                         struct error *err)
{
    if (abi == 0) {
        return error_failed(
            err,
            "jobs cannot be confined here, since Landlock is not available (%s). It needs Linux "
            "6.12 or later with landlock among its security modules, and no emulator. To run jobs "
            "with all of this user's rights, add --unconfined",
            strerror(errno));
    }
    if (abi >= LANDLOCK_ABI_WITH_SIGNALS) {
        return true;
    }
    const char *gap = abi < 3 ? "signal this user's processes, and truncate its files"
                              : "signal this user's processes";
    if (!arguments_has(args, "partly-confined")) {
        return error_failed(err,
                            "jobs cannot be fully confined here: with this kernel's Landlock "
                            "(ABI %d) they could %s. Use Linux 6.12 or later, or accept that and "
                            "add --partly-confined",
                            abi, gap);
    }
    log_warning(log, "jobs are partly confined: they can %s", gap);
    return true;
}

bool sandbox_policy_read(struct sandbox_policy *out, const char *program,
                         const struct arguments *args, const struct log *log, struct error *err)
{
    *out = (struct sandbox_policy){.program = program};
    strings_add_all(&out->variables, arguments_list(args, "allow-env"));
    if (arguments_has(args, "unconfined")) {
        log_warning(log, "jobs are not confined: they can do whatever this user can");
        return arguments_exclude(args, "unconfined", "partly-confined", err);
    }
    add_system(&out->paths);
    add_own_programs(&out->paths);
    add_search_paths(&out->paths);
    out->abi = landlock_abi();
    return check_kernel(out->abi, args, log, err) && add_granted(&out->paths, args, false, err) &&
           add_granted(&out->paths, args, true, err) &&
           (forbid_limiting_others() ||
            error_errno(err, "confine jobs with seccomp (or add --unconfined)"));
}

static void clear_paths(struct sandbox_paths *paths)
{
    strings_clear(&paths->readable);
    strings_clear(&paths->writable);
}

void sandbox_policy_clear(struct sandbox_policy *policy)
{
    strings_clear(&policy->variables);
    strings_clear(&policy->secrets);
    clear_paths(&policy->paths);
    clear_paths(&policy->launcher_paths);
    clear_paths(&policy->thread_paths);
    free(policy->port);
}

// Both what is there now, through any link, and what may come to have its name.
void sandbox_policy_hide(struct sandbox_policy *policy, const char *path)
{
    char *target = realpath(path, NULL);
    char *folder = path_folder(path);
    char *real_folder = realpath(folder, NULL);
    if (target) {
        strings_add_owned(&policy->secrets, target);
    }
    if (real_folder) {
        char *name = path_join(real_folder, path_name(path));
        strings_add_owned(&policy->secrets, path_normal(NULL, name));
        free(name);
    }
    free(real_folder);
    free(folder);
}
