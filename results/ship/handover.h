// Answers that go into a user's build. What fails its audit gives way to the next best.
#pragma once

#include "results/ship/auditor.h"
#include "results/ship/query.h"

struct handover_options {
    const char *compiler; // The program that will build it, or null for the spec's.
    const char *target;   // The triplet that it is built for, or null for this machine's.
    bool compiles;        // tune does, so a compiler that has won as a knob overrides `compiler`.
    bool carries_over;    // After an edit, the last winner answers if it passes on today's sources.
    bool strict;          // What another compiler verified is no answer.
};

struct handover {
    struct handover_options options;
    struct query query;
    struct auditor auditor;
    char *compiler;            // That program, by a name that holds in any folder,
    char *compiler_version;    // and what it calls itself.
    struct strings rejections; // Each names a device, a shape and a configuration that has failed.
};

// Given a hand-over with just its options and a prepared query. Audits run on the private farm of
// `client`, which it borrows. Clear the hand-over either way.
bool handover_prepare(struct handover *handover, struct client *client, struct error *err);
void handover_clear(struct handover *handover);

bool handover_is_cross_build(const struct handover *handover);

// As query_find(), less what has been rejected. What another compiler verified counts as not
// audited.
bool handover_find(struct handover *handover, size_t shape, size_t top, struct answer *out,
                   struct error *err);

// True if this machine has the spec, the answer's device and its compiler.
bool handover_can_try(const struct handover *handover, const struct answer *answer);

// Tries a pick on the answer's shape, or on all that share its winner, as `how` says. Null if the
// farm fails or the user interrupts.
const struct audit_result *handover_try(struct handover *handover, const struct answer *answer,
                                        const struct pick *pick, struct audit_request how,
                                        struct error *err);

// Why a pick that was tried on today's sources cannot be used, to be freed, or null: it is not
// right, or is past a limit on another metric than time.
char *handover_fault(const struct handover *handover, const struct answer *answer,
                     const struct audit_result *result);

// After query_find() has had no answer, as `err` says: answers with the best of the last version's
// winners that passes the audit on today's sources, and notes that. Else `err` stays or grows.
bool handover_carry_over(struct handover *handover, size_t shape, struct answer *out,
                         struct error *err);

// Once the request has been run on the shape: unless it passed, leaves its configuration out of
// later answers for that device and shape, and notes why. Fails if it could not be run.
bool handover_judge(struct handover *handover, const struct audit_request *request,
                    const char *device, const char *shape, struct error *err);

// As handover_find() on the only shape. Where this machine has the spec, the device and the
// compiler, each pick has then passed the audit. Notes the caveats.
bool handover_answer(struct handover *handover, size_t top, struct answer *out, struct error *err);

// The answer's device, as the store describes it. Clear `out` whatever the result.
bool handover_device(const struct handover *handover, const struct answer *answer,
                     struct device *out, struct error *err);
