// A job as the client puts it together: its specs, checked, and all of their files.
#pragma once

#include "base/options.h"
#include "schema/wire/link.h"
#include "space/spec/spec.h"

struct submission {
    struct job_request request;
    struct spec **specs; // One for each of the request's.
    size_t spec_count;
    struct strings local_paths; // One for each of the request's files.
};

// Reads the specs and the options of `tune run`, finds every mistake that needs no compiler, and
// prints warnings. Clear the result either way.
bool submission_prepare(struct submission *out, char *const *paths, size_t count,
                        const struct arguments *args, struct error *err);
void submission_clear(struct submission *submission);

// Sends the files that the server lacks, and the job.
bool submission_send(const struct submission *submission, struct link *link, int64_t *job,
                     struct error *err);
