// What a kernel's body shows of how it uses its parameters.
#pragma once

#include "cli/init/polynomial.h"
#include "cli/init/signature.h"

struct buffer_usage {
    struct polynomial size;     // At least what it touches. May be unknown.
    struct polynomial *reaches; // Of each use that is understood, rounded up.
    size_t reach_count;
    bool is_exact;    // Every use was understood, and the size was not rounded up.
    bool is_obscure;  // Nothing is known of how far one of its uses reaches.
    bool is_declared; // The size is that of an array parameter.
    bool is_read;
    bool is_written;
    bool is_index; // Its elements serve as subscripts or as the ends of loops.
};

struct kernel_usage {
    struct buffer_usage *buffers; // One a parameter.
    size_t buffer_count;
    struct strings loop_ends; // The symbols at which loops that start from a number end.
    size_t loop_depth;        // How deeply those nest.
    struct strings
        windows;   // Names that shorten a loop, as `k` does in `i < n - k` or `i + k <= n`.
    bool has_halo; // A loop starts above 0.
};

// `symbols` are the names that may be sizes: whole-number parameters, and open macros. Unless it is
// null, `other_body` is the body under other branches of #if, whose uses count too.
struct kernel_usage kernel_usage_read(const struct signature *signature,
                                      const struct c_token *other_body,
                                      const struct strings *symbols);
void kernel_usage_clear(struct kernel_usage *usage);
