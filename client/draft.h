// Drafts a spec from a kernel's source, with tune-parse.
#pragma once

#include "base/json.h"

struct draft {
    cJSON *document; // Its paths are relative to the source's folder.
    char *entry;
    struct strings musts;   // It cannot run until these are done.
    struct strings guesses; // What the user should look over.
};

// Without an `entry`, it chooses one. `includes` may be null, and are folders of headers, from the
// current folder. Clear `out` whatever the result.
bool draft_make(const char *source, const char *entry, const struct strings *includes,
                struct draft *out, struct error *err);
void draft_clear(struct draft *draft);
