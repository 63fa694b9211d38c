// How the best cost fell, and whether more trials are likely to lower it.
#include "results/report/study.h"

enum {
    LEAST_QUIET_TRIALS = 20
};

static const double near = 0.05; // Less is often noise.

static enum verdict judge(const struct study *study)
{
    size_t trials = study->table.row_count;
    size_t quiet = trials - study->convergence.near_after;
    if (study->is_exhaustive) {
        return VERDICT_EXHAUSTED;
    }
    if (trials <= LEAST_QUIET_TRIALS) {
        return VERDICT_TOO_FEW;
    }
    return quiet >= LEAST_QUIET_TRIALS && 3 * quiet >= trials ? VERDICT_SETTLED : VERDICT_IMPROVING;
}

void study_find_convergence(struct study *study)
{
    const struct table *table = &study->table;
    struct convergence *convergence = &study->convergence;
    if (study->winner == TABLE_NONE) {
        return;
    }
    double final = table->rows[study->winner].rank;
    double best = INFINITY;
    for (uint32_t i = 0; i < table->row_count; i++) {
        const struct row *row = &table->rows[i];
        if (row->status == OUTCOME_OK && !row->is_past_limits && row->rank < best) {
            best = row->rank;
            *ARRAY_PUSH(convergence->steps, convergence->step_count) = i;
            if (convergence->near_after == 0 && best <= final + near * fabs(final)) {
                convergence->near_after = i + 1;
            }
        }
    }
    convergence->verdict = judge(study);
}

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {
        [VERDICT_NO_RESULT] = "no result", [VERDICT_TOO_FEW] = "too few",
        [VERDICT_IMPROVING] = "improving", [VERDICT_SETTLED] = "settled",
        [VERDICT_EXHAUSTED] = "exhausted",
    };
    return names[verdict];
}

char *study_verdict_text(const struct study *study)
{
    static const char *const openings[] = {
        [VERDICT_TOO_FEW] = "Too few trials to tell",
        [VERDICT_IMPROVING] = "Still improving, so more trials may help",
        [VERDICT_SETTLED] = "Settled",
        [VERDICT_EXHAUSTED] = "Every configuration was tried",
    };
    const struct convergence *convergence = &study->convergence;
    if (convergence->verdict == VERDICT_NO_RESULT && study->past_limits > 0 &&
        study->past_limits == study->spending[OUTCOME_OK].trials) {
        return xstrdup("There is no winner: no trial is within the limits.");
    }
    if (convergence->verdict == VERDICT_NO_RESULT) {
        return xstrdup(
            study->spending[OUTCOME_OK].trials
                ? "There is no winner: the candidates disagree with the default's outputs."
                : "There is no winner: no trial is ok.");
    }
    return xformat("%s: within %.0f%% of the best by trial %zu of %zu.",
                   openings[convergence->verdict], 100 * near, convergence->near_after,
                   study->table.row_count);
}
