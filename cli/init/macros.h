// What `tune init` learns of a kernel's macros, from its text and from the compiler.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

// A macro that the source leaves for the command line to set.
struct open_macro {
    char *name;
    bool has_default; // From an #ifndef.
    int64_t value;
    bool in_code;         // The C itself reads it.
    bool in_condition;    // An #if reads it.
    int64_t largest_case; // The most that an #if compares it to with ==.
};

struct macro_survey {
    struct open_macro *macros;
    size_t count;
    struct strings fixed; // Whole numbers that the source defines with no #ifndef.
    bool uses_openmp;
    bool uses_math;
    bool lacks_c_linkage; // It is C++, with no `extern "C"`.
    bool unrolls_by_name; // It has `#pragma GCC unroll NAME`.
    char *preprocessed;   // The source, with every macro but the open ones expanded.
    char *by_default; // The same, with the defaults' branches of each #if. Null if none reads one.
    char *complaint;  // The compiler's first error once the open ones are set, or null.
};

// Runs `cc` or `c++`, with `flags`. Clear `out` whatever the result.
bool macro_survey_take(const char *path, bool is_cxx, const struct strings *flags,
                       struct macro_survey *out, struct error *err);
void macro_survey_clear(struct macro_survey *survey);
