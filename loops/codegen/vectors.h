// GNU C's vectors, which gcc and clang both map to whatever registers the processor has.
#pragma once

#include "loops/codegen/scope.h"

const char *vector_type(struct generator *generator, struct ir_type type, int lanes);

// The rest work on vectors as wide as the scope's.
const char *vector_type_in(const struct code_scope *scope, struct ir_type type);
const char *vector_splat(const struct code_scope *scope, struct ir_type type, const char *scalar);
const char *vector_of(const struct code_scope *scope, struct ir_type type,
                      const struct strings *lanes);
const char *vector_reversed(const struct code_scope *scope, struct ir_type type,
                            const char *vector);
const char *vector_convert(const struct code_scope *scope, struct ir_type from, struct ir_type to,
                           const char *vector);

// `mask` is a comparison of vectors whose elements are as large as `type`.
const char *vector_blend(const struct code_scope *scope, struct ir_type type, const char *mask,
                         const char *first, const char *second);

// Declares a variable with the value, unless it is one.
const char *vector_variable(const struct code_scope *scope, struct ir_type type, const char *value);

// The type of a comparison of two vectors of `type`.
struct ir_type mask_type(struct ir_type type);
