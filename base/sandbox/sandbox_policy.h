// What all jobs of a farm's server or worker may reach, beside their own folders.
#pragma once

#include "base/log.h"
#include "base/options.h"

// Rows for the program's table of options.
// clang-format off
#define SANDBOX_OPTIONS \
    {"allow-read", OPTION_LIST, "DIR", "let jobs read and run this folder or file too"}, \
    {"allow-write", OPTION_LIST, "DIR", "let jobs read and write this folder, file or device"}, \
    {"allow-env", OPTION_LIST, "NAME", "give jobs this variable, though its name suggests a secret"}, \
    {"partly-confined", OPTION_FLAG, NULL, "accept a kernel that cannot restrict jobs' signals"}, \
    {"unconfined", OPTION_FLAG, NULL, "run jobs with all of this user's rights"}
// clang-format on

// Absolute, and without links.
struct sandbox_paths {
    struct strings readable;
    struct strings writable;
};

// Starts as {0}, which confines nothing.
struct sandbox_policy {
    int abi;                    // Of Landlock. 0 if jobs are not confined.
    const char *program;        // Whose options grant more.
    struct strings variables;   // Not secrets, whatever their names suggest.
    struct strings secrets;     // Files and folders that a grant of a folder above leaves out.
    struct sandbox_paths paths; // For every process.
    char *port;                 // A device that may be plugged in anew, or be a link. May be null.
    const char *launcher;       // A program, or null.
    struct sandbox_paths launcher_paths; // For that program alone.
    struct sandbox_paths thread_paths;   // For our own code, in sandbox_call().
};

// Grants the system's files, tune's programs, the folders in the operator's search paths, and what
// SANDBOX_OPTIONS add. Fails, naming the flag, if the kernel cannot confine. Call it before any
// thread starts, and clear it either way.
bool sandbox_policy_read(struct sandbox_policy *out, const char *program,
                         const struct arguments *args, const struct log *log, struct error *err);
void sandbox_policy_clear(struct sandbox_policy *policy);

// `path` need not exist yet, but its folder must.
void sandbox_policy_hide(struct sandbox_policy *policy, const char *path);

// False, adding nothing, if there is no such path.
bool sandbox_paths_add(struct sandbox_paths *paths, const char *path, bool writable);

// `message` with the option that would grant what it says was denied, to be freed. Null if it tells
// of no denial, or jobs are not confined.
char *sandbox_explain(const struct sandbox_policy *policy, const char *message);
void sandbox_explain_error(const struct sandbox_policy *policy, struct error *err);

// True if a message, which may be null, has been explained so.
bool sandbox_denial_is_named(const char *message);
