// How the JSON spells each enumeration. Each list ends in null.
#pragma once

#include <stddef.h>

static const char *const ir_kind_names[] = {"signed", "unsigned", "real", "other", NULL};
static const char *const ir_storage_names[] = {"parameter", "local", "global", NULL};
static const char *const ir_operator_names[] = {"constant",    "access",  "unary", "binary",
                                                "conditional", "convert", "call",  NULL};
static const char *const ir_form_names[] = {"assign", "declare", "for", "if",
                                            "block",  "opaque",  NULL};
