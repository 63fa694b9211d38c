// The languages that compile to a library for a processor.
#pragma once

enum language_id {
    LANGUAGE_C,
    LANGUAGE_CXX,
    LANGUAGE_FORTRAN,
    LANGUAGE_COUNT,
};

struct language {
    enum language_id id;
    const char *name;
    const char *extensions[8]; // A generated source gets the first.
    const char *gnu_compiler;  // Also the stem of its Debian packages.
    const char *llvm_compiler; // May be null.
    const char *dialect;       // As -x spells it.
    const char *runtime;       // The library that its objects need. May be null.
};

extern const struct language languages[LANGUAGE_COUNT];

// By name or extension, in any letter case. Null if unknown.
const struct language *language_named(const char *name);
const struct language *language_of_file(const char *path);
