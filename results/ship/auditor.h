// Audits configurations as `tune try` does, on a private farm that starts at first use. It changes
// no store, so it remembers the results itself.
#pragma once

#include "base/map.h"
#include "client/client.h"
#include "space/spec/spec.h"

// Starts with `client` and `spec` set, and the rest zero.
struct auditor {
    struct client *client;
    const struct spec *spec;
    const char *compiler; // In place of the spec's. May be null.
    struct submission *submission;
    struct map results;
};

struct audit_request {
    const struct space *space;
    const uint32_t *config;
    const struct strings *flags; // In place of the spec's. May be null.
    const char *gpu;             // The kind of device, or null for this processor.
    bool skip_audit;             // Only verify it, as a trial does.
    bool discounts_load;         // As in `struct order`.
    bool is_shared; // On all of the spec's shapes at once. The only shape to name is their first.
    size_t attempt; // Requests that differ in this are each carried out.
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
    struct outcome outcome; // If it was tried on one shape alone.
};

// Tries the configuration, in one job, on each of `shapes` that has no result yet. They are as
// shape_text() gives them. Fails only if the farm does, or the user interrupts.
bool auditor_run(struct auditor *auditor, const struct audit_request *request,
                 const struct strings *shapes, struct error *err);

// Null if the result shows the configuration to be right. Else why it does not.
const char *audit_result_fault(const struct audit_result *result);

// Null if it was not tried on that shape. It lasts as long as the auditor.
struct audit_result *auditor_result(const struct auditor *auditor,
                                    const struct audit_request *request, const char *shape);
void auditor_clear(struct auditor *auditor);
