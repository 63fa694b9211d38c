// The untuned shapes that a variant serves.
#pragma once

#include "cli/answers/auditor.h"
#include "cli/dispatch/library.h"

// Gives the variant a guard if its audit passed on other run-time sizes, and else says why not. A
// failure on one of them, where the spec declares its constraints complete, is an error.
bool guard_decide(struct lookup_request *lookup_request, const struct library *library,
                  struct variant *variant, const struct audit_result *audit, struct error *err);
