// The programs that are installed beside ours, and that we run: tune-parse, tune-loops, tune-nvrtc.
#pragma once

#include "base/json.h"

// Its path, to be freed, or just `name` if it is not beside the running program, for PATH to find.
NEVER_NULL char *companion_path(const char *name);

// Runs `words`, of which the first is a companion's name, in `folder`, and parses what it prints.
// `input` may be null. If it exits with a complaint, that is an input error.
cJSON *companion_ask(const struct strings *words, const char *folder, const char *input,
                     struct error *err);
