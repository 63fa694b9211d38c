// Audits configurations as `tune try` does, on a private farm that starts at first use. It changes
// no store, so it remembers the results itself.
#pragma once

#include "cli/answers/lookup_request.h"
#include "cli/console.h"

// Starts with `lookup_request` set, and the rest zero.
struct auditor {
    struct lookup_request *lookup_request;
    const char *compiler; // In place of the spec's. May be null.
    struct console console;
    struct submission *submission;
    struct map results;
};

struct audit_request {
    const struct space *space;
    const uint32_t *config;
    const struct strings *flags; // In place of the spec's. May be null.
    const char *gpu;             // The kind of device, or null for this processor.
    bool skip_audit;             // Only verify it, as a trial does.
};

enum audit_verdict {
    AUDIT_PASSED,
    AUDIT_FAILED, // It gave a wrong answer, crashed or ran out of time.
    AUDIT_NOT_BUILT,
    AUDIT_NOT_RUN, // Through no fault of the configuration's.
};

struct audit_result {
    enum audit_verdict verdict;
    char *reason; // Unless it passed.
    struct audit_findings findings;
};

// Its client, which starts nothing until a job is submitted.
struct client *auditor_client(struct auditor *auditor);

// Tries the configuration, in one job, on each of `shapes` that has no result yet. They are as
// shape_text() gives them. Fails only if the farm does, or the user interrupts.
bool auditor_run(struct auditor *auditor, const struct audit_request *request,
                 const struct strings *shapes, struct error *err);

// For one of those shapes. It lasts as long as the auditor.
const struct audit_result *auditor_result(const struct auditor *auditor,
                                          const struct audit_request *request, const char *shape);
void auditor_clear(struct auditor *auditor);
