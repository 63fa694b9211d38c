// What a kernel's source says that its spec does not.
#pragma once

#include "base/error.h"
#include "space/spec/tokens.h"

// Among tokens_of_code(), the name of the next definition of the function `entry`, or null.
const struct c_token *declaration_find(const struct c_token *from, const char *entry);

// The C type that such a definition returns. Null for one that only the source knows.
const char *declaration_type_of(const struct c_token *name);

// The C type that `entry` returns, or "void" if the source has no such C function. Null, with an
// input error, for a type that only the source knows.
const char *declaration_result_type(const char *source, const char *entry, struct error *err);

// True if it uses the type `long`, which has 64 bits where it was tuned and 32 on Windows.
bool declaration_uses_long(const char *source);
