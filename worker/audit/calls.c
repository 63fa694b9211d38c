// Calls the contender as programs do: again on other values and sizes, and from two threads.
#include "worker/audit/sequences.h"
#include "worker/audit/state.h"

struct sequence {
    void (*perform)(struct turn *turn);
    const char *way;
    const char *remedy;
    const char *assumption;
};

static const struct sequence after_other_values = {
    call_after_other_values,
    "on new values after an earlier call",
    "if an input never changes, give it a \"fill\" or a \"file\", or make a scalar a macro",
    "it keeps state, so its inputs must not change between calls",
};

static const struct sequence around_other_size = {
    call_around_other_size,
    "when it is called on one size after another",
    "if the sizes never change, fix them in \"constraints\"",
    "it keeps state, so its sizes must not change between calls",
};

static const struct sequence repeatedly = {
    call_repeatedly,
    "on some calls with several threads",
    "if it is to run on one thread, set \"threads\": 1",
    "it has a race, and must run on one thread",
};

static const struct sequence from_two_threads = {
    call_from_two_threads,
    "when two threads call it at once",
    "if they never do, set \"reentrant\": false",
    "no two threads may call it at once",
};

static void try_sequence(struct audit *audit, const struct audit_subject *subject,
                         const struct sequence *sequence, struct call_pattern pattern)
{
    pattern.perform = sequence->perform;
    if (audit_passes(audit, subject, subject->contender, &pattern) || audit->is_over) {
        return;
    }
    const struct error why = audit->why;
    const struct launch *standard = audit_standard(audit, subject);
    pattern.tries_longer = true;
    if (standard && !launch_equal(standard, subject->contender) &&
        audit_passes(audit, subject, standard, &pattern)) {
        audit_reject(audit, sequence->way, sequence->remedy, &why);
    }
    audit_assume(audit, "%s", sequence->assumption);
}

void audit_state(struct audit *audit, const struct audit_subject *subject,
                 const struct audit_subject *other)
{
    if (audit->checks & AUDIT_STATE) {
        try_sequence(audit, subject, &after_other_values,
                     (struct call_pattern){.other = other, .only_lends_inputs = true});
    }
}

void audit_state_across_sizes(struct audit *audit, const struct audit_subject *subject,
                              const struct audit_subject *other)
{
    if (audit->checks & AUDIT_STATE) {
        try_sequence(audit, subject, &around_other_size, (struct call_pattern){.other = other});
    }
}

void audit_threads(struct audit *audit, const struct audit_subject *subject,
                   const struct audit_subject *other)
{
    if (audit->checks & AUDIT_STATE && subject->contender->threads != 1) {
        try_sequence(audit, subject, &repeatedly, (struct call_pattern){0});
    }
    if (audit->checks & AUDIT_THREADS) {
        try_sequence(audit, subject, &from_two_threads, (struct call_pattern){.other = other});
    }
}
