// Chooses the compiler for a language and a device, and tells it what "native" means there.
#pragma once

#include "toolchain/attempt.h"
#include "toolchain/cpu/language.h"

struct compiler {
    char *program;
    bool is_clang;
    char *target;          // clang's flag for a cross build, or null.
    struct strings native; // What stands for -march=native. Empty to leave that to the compiler.
    bool is_remote;        // The device is not this machine, so nothing may be tuned for this one.
};

// The spec's compiler serves its own language, and clang serves both C and C++. If the program is
// missing, the error names its package. Clear `out` either way.
bool compiler_choose(struct compiler *out, const struct spec *spec, const struct language *language,
                     const struct device *device, struct error *err);
void compiler_clear(struct compiler *compiler);

// The first line of its --version, to be freed.
char *compiler_version(const struct compiler *compiler, const struct spec *spec, struct error *err);

// A text, to be freed, that changes when the compiler's file does. Null if that file may be a
// wrapper, whose version is another program's.
char *compiler_stamp(const struct compiler *compiler, const struct spec *spec);

// Fills `native`. With `portable`, commands may be sent to other machines.
void compiler_learn_native(struct compiler *compiler, const struct device *device, bool portable,
                           struct attempt *attempt);

// Runs the compiler with `words`, after `launcher`, which may be null, and records the command.
bool compiler_run(const struct compiler *compiler, struct attempt *attempt,
                  const struct strings *launcher, const struct strings *words);
