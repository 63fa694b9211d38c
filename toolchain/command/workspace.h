// A private copy of a spec's files, where templates are filled in and a command's build runs.
#pragma once

#include "schema/wire/bundle.h"
#include "toolchain/attempt.h"

struct workspace {
    struct attempt *attempt;
    const struct strings *files; // The spec's, from its folder.
    char *root;
    char *inner;  // Where the spec's folder lies under the root: deep enough for every "..".
    char *folder; // The same, as an absolute path.
};

// Makes it at `root`, or if that is null in the attempt's folder, with or without the files. Clear
// it whatever the result.
bool workspace_open(struct workspace *workspace, struct attempt *attempt,
                    const struct problem *problem, const char *root, bool with_files);
void workspace_clear(struct workspace *workspace);

// `values` holds "NAME=value". A file that would stay the same is left alone. Else it sets
// `has_changed`.
bool workspace_render(const struct workspace *workspace, const struct strings *values,
                      bool *has_changed);

// Fails the attempt if one of the spec's "outputs" is missing.
bool workspace_check_outputs(const struct workspace *workspace);

// A text, to be freed, that changes when a file among those outputs is written.
NEVER_NULL char *workspace_stamp_outputs(const struct workspace *workspace);

// Makes the attempt's artifact from the bundle, which gains the files that have been made here, or
// those of them that are the spec's "outputs".
bool workspace_pack_made(const struct workspace *workspace, struct bundle *bundle);

// Makes the attempt's artifact from the spec's files alone.
bool workspace_pack_all(const struct workspace *workspace);
