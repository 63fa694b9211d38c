#include "space/walk/backtrack.h"

enum {
    MOST_RUNS = 256,   // That one level gathers before it draws.
    FEW_RUNS = 8,      // Will do if they took long to find:
    LONG_STEPS = 4096, // this long.
    PROBE_STEPS = 1 << 22,
};

struct backtracker {
    struct narrowing *narrowing;
    struct rng *rng;
    uint32_t *config;
    uint64_t step_limit;
    bool backtracks;
    bool keeps;
};

struct options {
    struct class_range runs[MOST_RUNS];
    size_t count;
    uint64_t width;
    double coverage; // The part of the domain that was looked at.
};

static struct class_range whole(const struct domain *domain)
{
    return (struct class_range){0, domain->class_count};
}

bool sample_uniformly(struct narrowing *narrowing, struct rng *rng, uint32_t *config)
{
    for (size_t i = 0; i < narrowing->level_count; i++) {
        const struct domain *domain = &narrowing->levels[i].domain;
        config[domain->knob->variable.index] = run_draw(domain, whole(domain), rng);
        narrowing->steps += domain->knob->variable.values ? 2 : 32;
    }
    for (size_t i = 0; i < narrowing->check_count; i++) {
        const struct node *test = narrowing->checks[i].test.node;
        narrowing->steps += test->size / 2;
        if (!value_is_true(node_try(test, config))) {
            return false;
        }
    }
    return true;
}

double sample_population(const struct narrowing *narrowing)
{
    double count = 1;
    for (size_t i = 0; i < narrowing->level_count; i++) {
        count *= run_width(&narrowing->levels[i].domain, whole(&narrowing->levels[i].domain));
    }
    return count;
}

static bool wants_more(const struct options *options, uint64_t steps)
{
    return options->count < (steps < LONG_STEPS ? MOST_RUNS : FEW_RUNS);
}

// Goes round the domain from a random class, until it has seen all of it or enough.
static void gather(const struct backtracker *backtracker, struct level *level,
                   struct options *options)
{
    uint32_t count = level->domain.class_count;
    uint32_t start = count > MOST_RUNS ? rng_below(backtracker->rng, count) : 0;
    uint64_t seen = 0;
    uint64_t steps_before = backtracker->narrowing->steps;
    options->count = options->width = 0;
    for (int lap = 0; lap < 2; lap++) {
        const struct class_range stretch =
            lap ? (struct class_range){0, start} : (struct class_range){start, count};
        struct class_range run = {.end = stretch.first};
        while (wants_more(options, backtracker->narrowing->steps - steps_before) &&
               run.end < stretch.end &&
               narrowing_next(backtracker->narrowing, level, &run, backtracker->step_limit) &&
               run.first < stretch.end) {
            run.end = run.end < stretch.end ? run.end : stretch.end;
            options->runs[options->count++] = run;
            options->width += run_width(&level->domain, run);
        }
        seen += (run.end < stretch.end ? run.end : stretch.end) - stretch.first;
    }
    options->coverage = (double)seen / count;
}

// Takes a run out, each as likely as it is wide.
static struct class_range take_option(struct options *options, const struct domain *domain,
                                      struct rng *rng)
{
    struct class_range *run = options->runs;
    for (uint64_t place = rng_below(rng, options->width); place >= run_width(domain, *run); run++) {
        place -= run_width(domain, *run);
    }
    struct class_range taken = *run;
    *run = options->runs[--options->count];
    options->width -= run_width(domain, taken);
    return taken;
}

static double descend(const struct backtracker *backtracker, size_t depth);

static double try_choice(const struct backtracker *backtracker, size_t depth, uint32_t choice)
{
    struct level *level = &backtracker->narrowing->levels[depth];
    uint32_t class_id = domain_class(&level->domain, choice);
    bool possible =
        class_id != DOMAIN_NO_CLASS && narrowing_fix(backtracker->narrowing, level, class_id);
    double weight = possible ? descend(backtracker, depth + 1) : 0;
    if (weight > 0) {
        backtracker->config[level->domain.knob->variable.index] = choice;
    }
    return weight;
}

static double try_options(const struct backtracker *backtracker, size_t depth)
{
    struct level *level = &backtracker->narrowing->levels[depth];
    struct options options;
    gather(backtracker, level, &options);
    while (options.count && backtracker->narrowing->steps < backtracker->step_limit) {
        double ways = (double)options.width / options.coverage;
        struct class_range run = take_option(&options, &level->domain, backtracker->rng);
        double weight =
            try_choice(backtracker, depth, run_draw(&level->domain, run, backtracker->rng));
        if (weight > 0 || !backtracker->backtracks) {
            return ways * weight;
        }
    }
    return 0;
}

static double descend(const struct backtracker *backtracker, size_t depth)
{
    if (depth == backtracker->narrowing->level_count) {
        return narrowing_complete(backtracker->narrowing);
    }
    struct level *level = &backtracker->narrowing->levels[depth];
    narrowing_enter(level);
    uint32_t kept = backtracker->config[level->domain.knob->variable.index];
    double weight = backtracker->keeps ? try_choice(backtracker, depth, kept) : 0;
    weight = weight > 0 ? weight : try_options(backtracker, depth);
    narrowing_leave(level);
    return weight;
}

double sample_within_bounds(struct narrowing *narrowing, struct rng *rng, uint32_t *config)
{
    uint64_t limit = narrowing->steps + PROBE_STEPS;
    return descend(&(struct backtracker){narrowing, rng, config, limit, false, false}, 0);
}

bool backtrack_randomly(struct narrowing *narrowing, struct rng *rng, bool keep, uint64_t steps,
                        uint32_t *config)
{
    uint64_t limit = narrowing->steps + steps;
    return descend(&(struct backtracker){narrowing, rng, config, limit, true, keep}, 0) > 0;
}

static uint32_t class_at(const struct domain *domain, uint32_t position)
{
    return position < run_width(domain, whole(domain))
               ? domain_class(domain, domain_member(domain, position))
               : domain->class_count;
}

static bool seek(const struct backtracker *backtracker, struct cursor *cursors, size_t depth,
                 bool resume)
{
    struct narrowing *narrowing = backtracker->narrowing;
    if (depth == narrowing->level_count) {
        return !resume && narrowing_complete(narrowing);
    }
    struct level *level = &narrowing->levels[depth];
    const struct domain *domain = &level->domain;
    uint32_t *position = &cursors[depth].position;
    narrowing_enter(level);
    bool found = resume && narrowing_fix(narrowing, level, class_at(domain, *position)) &&
                 seek(backtracker, cursors, depth + 1, true);
    *position = resume ? *position + !found : 0;
    struct class_range run = {.end = class_at(domain, *position)};
    while (!found && narrowing_next(narrowing, level, &run, backtracker->step_limit)) {
        uint32_t start = domain_start(domain, run.first);
        *position = start > *position ? start : *position;
        found = seek(backtracker, cursors, depth + 1, false);
    }
    narrowing_leave(level);
    if (found) {
        backtracker->config[domain->knob->variable.index] = domain_member(domain, *position);
    }
    return found;
}

bool backtrack_in_order(struct narrowing *narrowing, struct cursor *cursors, bool resume,
                        uint64_t step_limit, uint32_t *config)
{
    const struct backtracker backtracker = {
        .narrowing = narrowing, .config = config, .step_limit = step_limit};
    return seek(&backtracker, cursors, 0, resume);
}
