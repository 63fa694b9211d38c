// Noise only ever adds time, so a candidate is judged by its quickest run, and is given up only
// when even that is behind. Close calls need not be settled here: the final does that.
#include "worker/measure/race.h"

#include <math.h>
#include <string.h>

static const double CUTOFF_RATIO = 2;
static const double CUTOFF_FLOOR_NS = 10e6;
static const double SECOND_CUTOFF_FLOOR_NS = 100e6;

// Of the incumbent's time.
static const double HOPELESS = 3;
static const double LOST_AFTER_ONE_RUN = 1.5;
static const double LOST = 1.3;
static const double BEHIND = 1.1;
static const double LEVEL = 1.05;
static const double AHEAD = 0.9;

static const double COLD_START_NS = 300e3; // Cold caches, and threads to be started.
static const double WARM_UP_NS = 250e3;    // Until then, a short kernel is still speeding up.
static const double LONG_RUN_NS = 10e6;    // A cold start is lost in it.
static const double BRIEF_NS = 40e6;       // For a time that nothing hangs on.
static const double BUDGET_NS = 1e9;
static const double AGREEMENT = 0.02;

enum {
    FEW_SAMPLES = 3,
    FULL_SAMPLES = 7,
    MAX_CALLS = 100000,
};

double race_cutoff_ns(const struct race_rules *rules, bool second_attempt)
{
    if (rules->in_full || rules->keeps_losers || rules->incumbent_ns <= 0) {
        return 0;
    }
    return CUTOFF_RATIO * (rules->incumbent_ns + rules->start_up_ns) +
           (second_attempt ? SECOND_CUTOFF_FLOOR_NS : CUTOFF_FLOOR_NS);
}

size_t lap_next_calls(const struct lap *last, double target_ns)
{
    double calls = target_ns * (double)last->calls / fmax(last->wall_ns, 1);
    return (size_t)fmin(fmax(round(calls), 1), MAX_CALLS);
}

static double sample_quantile(const struct race *race, double fraction)
{
    double samples[OUTCOME_MAX_SAMPLES];
    memcpy(samples, race->samples_ns, sizeof samples);
    return quantile(samples, race->sample_count, fraction);
}

static enum race_verdict judge_alone(const struct race *race)
{
    bool spent = race->rules.in_full
                     ? race->spent_ns > BUDGET_NS && race->sample_count >= FEW_SAMPLES
                     : race->spent_ns > BRIEF_NS;
    return spent || race->sample_count >= FULL_SAMPLES ? RACE_TIMED : RACE_GOES_ON;
}

static bool has_warmed_up(const struct race *race)
{
    return race->spent_ns >= fmax(WARM_UP_NS, race->rules.warm_up_ns) ||
           race->sample_count >= FULL_SAMPLES;
}

static enum race_verdict judge_first_run(const struct race *race, const struct lap *lap)
{
    const struct race_rules *rules = &race->rules;
    double at_best_ns =
        lap->call_ns - fmax(lap->excused_ns, 1.25 * rules->start_up_ns) - COLD_START_NS;
    bool needs_warm_time = rules->keeps_losers && race->only_warm_up;
    double lost = has_warmed_up(race) ? LOST_AFTER_ONE_RUN : HOPELESS;
    if (at_best_ns > lost * rules->incumbent_ns && !rules->promising && !needs_warm_time) {
        return RACE_LOST;
    }
    bool clear_lead = lap->call_ns < AHEAD * rules->incumbent_ns && lap->call_ns > LONG_RUN_NS;
    return clear_lead ? RACE_TIMED : RACE_GOES_ON;
}

static enum race_verdict judge_against_incumbent(const struct race *race)
{
    double quickest = sample_quantile(race, 0);
    double ratio = quickest / race->rules.incumbent_ns;
    size_t count = race->sample_count;
    bool is_warm = has_warmed_up(race);
    // A repeat of a short run is nearly free, and one interrupt is enough to spoil it.
    bool is_confirmed = count >= 2 || quickest > COLD_START_NS;
    if (is_confirmed && ratio > (is_warm ? LOST : HOPELESS)) {
        return RACE_LOST;
    }
    if (!is_warm || count < 2) {
        return RACE_GOES_ON;
    }
    bool agree = sample_quantile(race, 1.0 / (double)(count - 1)) < quickest * (1 + AGREEMENT);
    bool enough = count >= FEW_SAMPLES || quickest > LONG_RUN_NS;
    bool is_clear = ratio < AHEAD || (ratio < LEVEL && quickest > LONG_RUN_NS) ||
                    (agree && (enough || ratio > BEHIND)) ||
                    (count >= FEW_SAMPLES && ratio > BEHIND);
    return is_clear || count >= FULL_SAMPLES || race->spent_ns > BUDGET_NS ? RACE_TIMED
                                                                           : RACE_GOES_ON;
}

enum race_verdict race_add(struct race *race, const struct lap *lap)
{
    bool is_first = race->lap_count++ == 0;
    race->first_ns = is_first ? lap->call_ns : race->first_ns;
    race->spent_ns += lap->wall_ns;
    bool too_short = lap->wall_ns < RACE_LAP_NS / 2.0 && lap->calls < MAX_CALLS;
    if (!is_first && too_short && race->lap_count < OUTCOME_MAX_SAMPLES) {
        return RACE_GOES_ON;
    }
    race->sample_count -= race->only_warm_up;
    race->only_warm_up = is_first && lap->call_ns < LONG_RUN_NS;
    race->samples_ns[race->sample_count++] = lap->call_ns;
    if (race->rules.in_full || race->rules.incumbent_ns <= 0) {
        race->verdict = race->only_warm_up ? RACE_GOES_ON : judge_alone(race);
    } else {
        race->verdict = is_first ? judge_first_run(race, lap) : judge_against_incumbent(race);
    }
    return race->verdict;
}

double race_quickest_ns(const struct race *race)
{
    return sample_quantile(race, 0);
}

bool race_may_lead(const struct race *race)
{
    return race->verdict == RACE_TIMED &&
           (race->rules.incumbent_ns <= 0 ||
            race_quickest_ns(race) < LEVEL * race->rules.incumbent_ns);
}

void race_restart(struct race *race)
{
    *race = (struct race){.rules = race->rules, .lap_count = 1, .first_ns = race->first_ns};
}

// It fades, since it may have been a stall, and slowly, since only some candidates may need it.
double race_start_up_ns(const struct race *race)
{
    const double FADE = 0.8;
    return fmax(race->first_ns - sample_quantile(race, 0), FADE * race->rules.start_up_ns);
}

void race_conclude(const struct race *race, struct outcome *out)
{
    bool lost = race->verdict == RACE_LOST;
    out->status = lost && !race->rules.keeps_losers ? OUTCOME_SLOW : OUTCOME_OK;
    out->time_ns = sample_quantile(race, lost || race->sample_count < 5 ? 0 : 0.25);
    out->sample_count = race->sample_count;
    memcpy(out->samples, race->samples_ns, sizeof out->samples);
}
