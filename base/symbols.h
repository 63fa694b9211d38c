// Libraries that are loaded at run time, so that a program starts where they are absent.
#pragma once

#include "base/error.h"

// For a list of functions, each written `X(result, name, (parameters))`: the first makes a struct's
// members, and the second the names to fill that struct from.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define SYMBOL_MEMBER(result, name, parameters) result(*name) parameters;
#define SYMBOL_NAME(result, name, parameters) #name,

// `table` is a struct of function pointers, one for each of the null-ended `names`.
bool symbols_load(const char *library, const char *const *names, void *table, struct error *err);
