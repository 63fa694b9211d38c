// Compiles and links shared libraries for the processor of a task's worker.
#pragma once

#include "toolchain/cpu/compiler.h"
#include "toolchain/cpu/stubs.h"
#include "toolchain/ops.h"

// What one configuration puts on a command line.
struct settings {
    struct strings flags;
    struct strings macros; // "NAME=value".
    bool keeps_unused;     // Functions that the entry does not use are compiled all the same.
};

// Does not change once made.
struct host {
    const struct build_task *task;
    const struct spec *spec;
    const struct language *language;           // The spec's.
    struct compiler compilers[LANGUAGE_COUNT]; // Only those that the spec needs are set.
    char *linker;                              // The device's `ld`, or null.
    char *gold_linker;                         // Its `ld.gold`, or null.
    char *assembler;                           // Its `as`, or null.
    struct stubs *stubs;
    struct settings defaults;
    struct strings knob_macros; // Their names.
};

// Clear `host` whatever the result.
bool host_init(struct host *host, const struct build_task *task, struct attempt *attempt);
void host_clear(struct host *host);

// The first source is in the spec's language. Others go by their extensions.
const struct language *host_language_of(const struct host *host, const char *source);

// The text of a file that is named as the compiler would find it, to be freed, or null.
char *host_read(const struct host *host, const char *path);

// Appends a new name in the attempt's folder to `objects`, and returns it.
const char *host_add_object(const struct attempt *attempt, struct strings *objects);

struct settings settings_of(const struct host *host, const uint32_t *config);
void settings_clear(struct settings *settings);

// Appends the options that compile `language` with these settings.
void host_options(const struct host *host, const struct language *language,
                  const struct settings *settings, struct strings *out);

// Compiles with the options in `words`, which it clears.
bool host_compile_with(const struct host *host, struct attempt *attempt,
                       const struct language *language, struct strings *words, const char *source,
                       const char *object);

// Compiles with host_options(). `extra` is a null-ended list of further options, or null.
bool host_compile(const struct host *host, struct attempt *attempt, const struct settings *settings,
                  const char *source, const char *object, const char *const *extra);

// Fills the attempt's artifact. `objects` include the shim for `entry`.
bool host_link(const struct host *host, struct attempt *attempt, const struct settings *settings,
               const struct strings *objects, const char *entry);

// Puts `members` into an archive, which it appends to `objects`.
bool host_archive(const struct host *host, struct attempt *attempt, const struct strings *members,
                  struct strings *objects);
