// Answers that go into a user's build. What fails its audit gives way to the next best.
#pragma once

#include "cli/answers/auditor.h"

struct handover {
    struct lookup_request lookup_request;
    struct auditor auditor;
    char *compiler;         // The program of --compiler, or null,
    char *compiler_version; // and what it calls itself.
    bool is_cross_build;
    struct map rejections; // The configurations that have failed, for each device and shape.
};

// As lookup_request_read(), and heeds --compiler. Must not move. Clear `out` whatever the result.
bool handover_read(struct handover *out, const struct arguments *args, struct error *err);
void handover_clear(struct handover *handover);

// As lookup_request_find(), less what has been rejected. What another compiler verified counts as
// not audited, and with --strict is no answer.
bool handover_find(struct handover *handover, size_t shape, size_t top, struct answer *out,
                   struct error *err);

// Leaves the request's configuration out of later answers for that device and shape, and says why.
void handover_reject(struct handover *handover, const struct audit_request *request,
                     const char *device, const char *shape, const char *reason);

// As handover_find() on the only shape. Where this machine has the spec, the device and the
// compiler, each pick has then passed the audit. Prints the caveats.
bool handover_answer(struct handover *handover, size_t top, struct answer *out, struct error *err);

// The answer's device, as the store describes it. Clear `out` whatever the result.
bool handover_device(const struct handover *handover, const struct answer *answer,
                     struct device *out, struct error *err);
