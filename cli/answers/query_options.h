// A query as the command line gives it: SPEC or NAME, with --db or --join, --device, --shape, and
// --exact or --nearest. Its notes go to stderr.
#pragma once

#include "base/options.h"
#include "results/ship/handover.h"

// clang-format off
#define OPTION_LOOKUP_DEVICE {"device", OPTION_TEXT, "KIND", \
    "a device, or part of its name (default: this CPU, or the only one)"}
#define OPTION_EXACT {"exact", OPTION_FLAG, NULL, "refuse another shape's or compiler's result"}
#define OPTION_NEAREST {"nearest", OPTION_FLAG, NULL, "borrow from the nearest tuned shape"}
#define OPTION_LIMIT {"limit", OPTION_LIST, "'size<=5000'", \
    "the best within this limit, in place of the spec's on that metric"}
// clang-format on

// `reach` holds unless an option chooses.
struct query_options query_options_of(const struct arguments *args, enum lookup_reach reach);

// Takes over `options`. Clear `out` whatever the result.
bool query_read(struct query *out, struct query_options options, const struct arguments *args,
                struct error *err);

// Calls `run` with the hand-over that those options, --compiler, --target and --strict describe.
bool with_handover(const struct arguments *args,
                   bool (*run)(struct handover *handover, const struct arguments *args,
                               struct error *err),
                   struct error *err);

// The same with another query, which it takes over.
bool with_handover_of(struct query_options query, const struct arguments *args,
                      bool (*run)(struct handover *handover, const struct arguments *args,
                                  struct error *err),
                      struct error *err);
