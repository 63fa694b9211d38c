// Finds a kernel in preprocessed C or C++, and reads its parameters. Borrows the tokens.
#pragma once

#include "schema/records/workload.h"
#include "space/spec/tokens.h"

struct parameter {
    const struct c_token *name;
    const struct c_token *dimensions; // The first '[' of its declarator, or null.
    enum element_type type;
    bool is_supported; // It is a number, or points to numbers.
    bool is_const;
    bool is_buffer;
    bool points_to_rows; // As in `float (*a)[N]`.
};

struct signature {
    char *name;
    bool returns_number;
    enum element_type result;
    struct parameter *parameters;
    size_t count;
    const struct c_token *body; // Its opening brace.
};

// Reads the function named `entry`, or if that is null the one named `stem`, or else the only one
// that is not static. Clear `out` whatever the result.
bool signature_read(const struct c_token *tokens, const char *entry, const char *stem,
                    struct signature *out, struct error *err);
void signature_clear(struct signature *signature);
