#include "worker/measure/final.h"

#include <math.h>
#include <string.h>

static const double TIE = 0.01;        // A smaller difference is not worth finding.
static const double FIRST_DROP = 0.15; // The margin for dropping one; it shrinks with each round.
static const double STALL = 1.5;       // A run that is this much slower was disturbed.
static const double BRIEF_NS = 20e6;   // Short kernels get more rounds than they seem to need.
static const double OPEN_BUDGET_NS = 0.4e9;
static const double BUDGET_NS = 1.5e9;
static const double LONG_BUDGET_NS = 5e9;

enum {
    FEW_ROUNDS = 3,
    USUAL_ROUNDS = 5,
    CLOSE_ROUNDS = 8, // While the leader has company, however steady their times look.
    SCORE_ROUNDS = 5, // For a score that differs from run to run.
};

// The logarithms of one finalist's times over another's, in the rounds that both ran.
struct gap {
    double least;
    double low; // The lower quartile.
    double median;
    double error;       // The median's standard error.
    double of_quickest; // Between the two's best times.
    double estimate;
};

static double sample_quantile(const struct finalist *finalist, size_t rounds, double fraction)
{
    struct finalist sorted = *finalist;
    return quantile(sorted.samples, rounds, fraction);
}

// How many of its runs were not disturbed.
static size_t calm_count(const struct finalist *finalist)
{
    double most_ns = STALL * sample_quantile(finalist, finalist->sample_count, 0);
    size_t count = 0;
    for (size_t i = 0; i < finalist->sample_count; i++) {
        count += finalist->samples[i] <= most_ns;
    }
    return count;
}

static bool is_disturbed(const struct finalist *finalist)
{
    return 2 * calm_count(finalist) <= finalist->sample_count;
}

static double typical_time(const struct finalist *finalist)
{
    size_t count = finalist->sample_count;
    double share =
        is_disturbed(finalist) ? (double)(calm_count(finalist) - 1) / (double)(count - 1) : 1;
    return sample_quantile(finalist, count, share / 2);
}

static struct gap gap_between(const struct finalist *one, const struct finalist *other)
{
    size_t count =
        one->sample_count < other->sample_count ? one->sample_count : other->sample_count;
    double gaps[OUTCOME_MAX_SAMPLES];

    for (size_t i = 0; i < count; i++) {
        gaps[i] = log(one->samples[i] / other->samples[i]);
    }
    double low = quantile(gaps, count, 0.25);
    struct gap gap = {
        .least = quantile(gaps, count, 0),
        .low = low,
        .median = quantile(gaps, count, 0.5),
        .error = (quantile(gaps, count, 0.75) - low) / sqrt((double)count),
        .of_quickest = log(sample_quantile(one, count, 0) / sample_quantile(other, count, 0)),
    };
    // Pairing rounds copes best with slow spells, and quick times with stalls. Take the middle
    // view.
    double views[] = {gap.median, gap.of_quickest,
                      log(sample_quantile(one, count, 0.25) / sample_quantile(other, count, 0.25))};
    gap.estimate = quantile(views, 3, 0.5);
    return gap;
}

// Null if all are out.
static const struct finalist *find_leader(const struct final *final)
{
    const struct finalist *leader = NULL;
    for (size_t i = 0; i < final->count; i++) {
        const struct finalist *next = &final->finalists[i];
        if (!next->is_out && (!leader || gap_between(next, leader).estimate < 0)) {
            leader = next;
        }
    }
    return leader;
}

static bool has_lost(const struct gap *gap, size_t rounds)
{
    if (rounds < FEW_ROUNDS) {
        return false;
    }
    double margin = fmax(TIE, FIRST_DROP / (double)(rounds - FEW_ROUNDS + 1));
    return (rounds < USUAL_ROUNDS ? gap->least : gap->low) > margin && gap->of_quickest > margin;
}

static bool may_yet_win(const struct gap *gap)
{
    return gap->median - 2 * gap->error < -2 * TIE || gap->of_quickest < -2 * TIE;
}

// False if another round is likely to end after the limit.
static bool has_time(const struct final *final, double spent_ns)
{
    size_t samples = 0;
    size_t left = 0;
    for (size_t i = 0; i < final->count; i++) {
        samples += final->finalists[i].sample_count;
        left += !final->finalists[i].is_out;
    }
    return !final->limit_ms ||
           spent_ns * (double)(samples + left) <= 1e6 * (double) final->limit_ms * (double)samples;
}

// A score may be zero or negative, so it has no ratios to compare: its median stands. One
// that comes out the same twice is taken to be exact.
static bool end_score_round(struct final *final, double spent_ns)
{
    bool goes_on = false;
    for (size_t i = 0; i < final->count; i++) {
        struct finalist *finalist = &final->finalists[i];
        finalist->is_out |=
            finalist->sample_count == SCORE_ROUNDS ||
            (finalist->sample_count == 2 && finalist->samples[0] == finalist->samples[1]);
        goes_on |= !finalist->is_out;
    }
    return goes_on && has_time(final, spent_ns);
}

bool final_end_round(struct final *final, double spent_ns)
{
    if (final->objective.name) {
        return end_score_round(final, spent_ns);
    }
    const struct finalist *leader = find_leader(final);
    if (!leader) {
        return false;
    }
    size_t rounds = leader->sample_count;
    bool is_open = false;
    size_t left = 0;
    for (size_t i = 0; i < final->count; i++) {
        struct finalist *finalist = &final->finalists[i];
        if (!finalist->is_out) {
            struct gap gap = gap_between(finalist, leader);
            finalist->is_out = has_lost(&gap, rounds);
            is_open = is_open || (!finalist->is_out && may_yet_win(&gap));
            left += !finalist->is_out;
        }
    }
    if (rounds >= FEW_ROUNDS && !has_time(final, spent_ns)) {
        return false;
    }
    if (rounds < USUAL_ROUNDS) {
        return rounds < FEW_ROUNDS || spent_ns < LONG_BUDGET_NS;
    }
    if (is_disturbed(leader) && rounds < OUTCOME_MAX_SAMPLES && spent_ns < BUDGET_NS) {
        return true;
    }
    if (left > 1 && rounds < CLOSE_ROUNDS && spent_ns < BUDGET_NS) {
        return true;
    }
    double budget_ns = rounds < 2 * USUAL_ROUNDS ? 2 * LONG_BUDGET_NS : OPEN_BUDGET_NS;
    return rounds < OUTCOME_MAX_SAMPLES && spent_ns < (is_open ? budget_ns : BRIEF_NS);
}

static double time_beside_leader(const struct final *final, const struct finalist *finalist)
{
    const struct finalist *leader = find_leader(final);
    const struct finalist *level = leader ? leader : finalist;
    double gap = gap_between(finalist, level).estimate;
    gap = fmax(gap, finalist->is_out && leader ? TIE : gap);
    return typical_time(level) * exp(gap);
}

void final_conclude(const struct final *final, size_t index, struct outcome *out)
{
    const struct finalist *finalist = &final->finalists[index];
    out->status = OUTCOME_OK;
    if (final->objective.name) {
        double cost = sample_quantile(finalist, finalist->sample_count, 0.5);
        metrics_set(&out->metrics, final->objective.name, objective_value(final->objective, cost));
    } else {
        out->time_ns = time_beside_leader(final, finalist);
    }
    out->sample_count = finalist->sample_count;
    memcpy(out->samples, finalist->samples, sizeof out->samples);
}
