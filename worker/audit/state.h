// What the audit's files share.
#pragma once

#include "base/text.h"
#include "schema/records/backend.h"
#include "worker/audit/audit.h"

// A dataset that the audit may change, and the launches that suit its sizes.
struct audit_subject {
    struct dataset *dataset;
    const struct launch *contender;
    const struct launch *baseline; // Null if there is no default to compare with.
    const struct dataset *tuned;   // Whose tolerances it inherits.
};

struct audit {
    const struct order *order;
    const struct runner *runner;
    struct dataset *tuned;
    unsigned checks;    // Those that the back end and the spec allow.
    size_t *alignments; // For each arg, what the contender needs.
    uint64_t deadline_ns;
    bool can_fail;          // Inputs have been found on which a kernel that skips work would show.
    bool check_can_fail;    // The spec's own check has refused outputs that nothing wrote.
    int baseline_is_sound;  // These are 0 until known, and then 1 or -1.
    int baseline_is_within; // It stays within the tuned buffers.
    int sanitized_is_quiet;

    struct strings assumptions;
    struct report *report;
    struct call_result run; // The latest.
    struct error why;       // Why the latest run did not pass.

    // Once it is over, nothing more runs, and no run passes.
    bool is_over;
    struct error *err;
};

// audit.c

// True if a kernel that skipped work could not give what is expected of it. `earlier` may be null.
bool outputs_can_tell(const struct dataset *dataset, const struct dataset *earlier);

// runs.c

// How a launch is called: null for once.
struct call_pattern {
    void (*perform)(struct turn *turn);
    const struct audit_subject *other; // For `perform`, and verified too. May be null.
    bool only_lends_inputs;            // Nothing runs on `other`.
    bool tries_longer;                 // These two are as in a turn_plan.
    bool skips_call;
};

// True if `launch`, which is the subject's contender or baseline, returns. The second also
// verifies its outputs.
bool audit_call(struct audit *audit, const struct audit_subject *subject,
                const struct launch *launch, const struct call_pattern *pattern);
bool audit_passes(struct audit *audit, const struct audit_subject *subject,
                  const struct launch *launch, const struct call_pattern *pattern);

// Finds what is expected of the subject's inputs as they are now. False if the reference fails.
bool audit_find_expected(struct audit *audit, struct audit_subject *subject, bool is_new);

// What a contender must be no worse than: the default if that is sound, else the reference, else
// null.
const struct launch *audit_standard(struct audit *audit, const struct audit_subject *subject);

// Whether a slow kernel is compared with the default first. A contender is likelier to agree with
// that than with the reference, so the answer is yes unless the default is known to be far slower.
bool audit_prefers_default(const struct audit *audit, const struct audit_subject *subject);

// Ends the audit with the contender wrong, for the reason in `why`. `remedy` is the spec's line.
void audit_reject(struct audit *audit, const char *way, const char *remedy,
                  const struct error *why);
void audit_assume(struct audit *audit, const char *format, ...) PRINTF_LIKE(2);
void audit_end(struct audit *audit, enum report_kind kind);
bool audit_has_time(const struct audit *audit, double cost_ns);

// Frees it, and sets the subject's dataset to null.
void audit_drop(struct audit_subject *subject);

// own_check.c. These do nothing unless the spec has a check.

// Finds what a round on the tuned inputs costs, where no reference has shown that.
void audit_time_check(struct audit *audit, const struct audit_subject *tuned);

// Until it has refused some, gives the check outputs that nothing wrote.
void audit_test_check(struct audit *audit, const struct audit_subject *subject);

// Ends the audit, as of a bad workload, if the check never did.
void audit_refuse_idle_check(struct audit *audit);

// False if the latest run left NaN in an output, where what is expected of it has none.
bool outputs_lack_stray_nan(const struct dataset *dataset, struct error *why);

// judge.c

enum judgement {
    JUDGED_RIGHT,
    JUDGED_UNFIT,  // The reference fails, or overflows, so nothing can be checked.
    JUDGED_SHARED, // The contender fails, and the default too.
    JUDGED_WRONG,  // The contender alone fails. The audit's `why` says how.
};

// Compares the contender with the reference on inputs that are new, or on a dataset that `is_new`.
enum judgement audit_judge(struct audit *audit, struct audit_subject *subject, bool is_new);

// placement.c. Each leaves the subject's buffers in their usual places.
void audit_placements(struct audit *audit, const struct audit_subject *subject);

// The part of that which another size may change.
void audit_buffer_ends(struct audit *audit, const struct audit_subject *subject, const char *shape);

// True if `launch` passes with its buffers against guard pages, on either side.
bool audit_stays_within(struct audit *audit, const struct audit_subject *subject,
                        const struct launch *launch);

// calls.c. `other` has other values, or another size.
void audit_state(struct audit *audit, const struct audit_subject *subject,
                 const struct audit_subject *other);
void audit_state_across_sizes(struct audit *audit, const struct audit_subject *subject,
                              const struct audit_subject *other);
void audit_threads(struct audit *audit, const struct audit_subject *subject,
                   const struct audit_subject *other);

// values.c. `tuned` is null on another size.
void audit_values(struct audit *audit, struct audit_subject *subject,
                  const struct audit_subject *tuned);

// sizes.c
void audit_sizes(struct audit *audit, const struct audit_subject *tuned);
