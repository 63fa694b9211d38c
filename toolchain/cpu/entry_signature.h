// Asks for the signatures of a processor's functions.
#pragma once

#include "toolchain/cpu/host.h"
#include "toolchain/signature.h"

// `path` is null for a generated source.
void host_ask_signature(struct signature_query *query, const struct host *host,
                        struct attempt *attempt, const char *path, const char *text,
                        const char *entry);

// Of the task's entry, in the source that defines it. It needs no compiler, and so can come first.
void entry_ask_signature(struct signature_query *query, const struct build_task *task,
                         struct attempt *attempt);
