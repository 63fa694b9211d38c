#include "space/walk/group.h"

#include "space/walk/backtrack.h"

static const struct budget budgets[] = {
    [EFFORT_LITTLE] = {2000000, 8 << 20},
    [EFFORT_SOME] = {30000000, 24 << 20},
    [EFFORT_MUCH] = {400000000, 256 << 20},
};

enum {
    ENOUGH_HITS = 16,
    PROBES_A_SAMPLE = 4,
    MOST_STEPS_A_SAMPLE = 60000,
    FIRST_SEARCH_STEPS = 10000,
    MEND_STEPS = 20000,
};

void group_init(struct group *group, const struct space *space, const struct plan_group *plan,
                const uint32_t *pins)
{
    *group = (struct group){0};
    struct narrowing *narrowing = &group->narrowing;
    narrowing_init(narrowing, space, plan, pins);
    group->cursors = arena_take(&narrowing->arena, (plan->knob_count + 1) * sizeof *group->cursors);
    if (space->restricted) {
        group->graph = graph_of_listed(narrowing, space);
        group->count = graph_count(group->graph);
    } else {
        narrowing_drop_values(narrowing);
    }
}

void group_clear(struct group *group)
{
    graph_free(group->graph);
    narrowing_clear(&group->narrowing);
}

// Searches from fresh starts, each longer than the last, since one bad start can take for ever.
static bool search(struct group *group, struct rng *rng, uint64_t steps, uint32_t *config)
{
    uint64_t limit = group->narrowing.steps + steps;
    for (uint64_t each = FIRST_SEARCH_STEPS; group->narrowing.steps < limit; each += each / 4) {
        if (backtrack_randomly(&group->narrowing, rng, false, each, config)) {
            return true;
        }
    }
    return false;
}

// From blind draws if enough of them are valid, else from probes, else from the partial count.
static void estimate(struct group *group, uint64_t steps)
{
    struct narrowing *narrowing = &group->narrowing;
    struct rng rng = {0};
    uint32_t *config = xmemdup(narrowing->choices, narrowing->config_size);
    double tries = 0;
    double hits = 0;
    for (uint64_t limit = narrowing->steps + steps; narrowing->steps < limit; tries++) {
        hits += sample_uniformly(narrowing, &rng, config);
    }
    group->blind_draws_suffice = hits >= ENOUGH_HITS && hits * MOST_STEPS_A_SAMPLE >= steps;
    double sum = hits * sample_population(narrowing);
    if (!group->blind_draws_suffice) {
        sum = hits = tries = 0;
        for (uint64_t limit = narrowing->steps + steps; narrowing->steps < limit; tries++) {
            double weight = sample_within_bounds(narrowing, &rng, config);
            sum += weight;
            hits += weight > 0;
        }
    }
    if (hits >= ENOUGH_HITS || group->count == 0) {
        group->count = sum / tries;
    }
    group->seems_empty = group->count == 0;
    group->count = fmax(group->count, 1);
    free(config);
}

void group_count(struct group *group, enum effort effort, uint64_t share)
{
    if (group->graph || group->efforts_spent > (int)effort) {
        return;
    }
    group->efforts_spent = (int)effort + 1;
    struct budget budget = budgets[effort];
    budget.steps = budget.steps / share + FIRST_SEARCH_STEPS;
    group->graph = graph_explore(&group->narrowing, budget, &group->count);
    if (!group->graph) {
        estimate(group, budget.steps / (effort == EFFORT_MUCH ? 8 : 4));
    }
}

// Keeps one of a few probes, by its weight, which evens out much of their bias.
static bool sample_by_probes(struct group *group, struct rng *rng, uint32_t *config)
{
    uint32_t *probe = xmemdup(config, group->narrowing.config_size);
    double total = 0;
    uint64_t limit = group->narrowing.steps + MOST_STEPS_A_SAMPLE;
    for (int i = 0; i < PROBES_A_SAMPLE && group->narrowing.steps < limit; i++) {
        double weight = sample_within_bounds(&group->narrowing, rng, probe);
        total += weight;
        if (weight > 0 && !(rng_unit(rng) * total > weight)) {
            memcpy(config, probe, group->narrowing.config_size);
        }
    }
    free(probe);
    return total > 0;
}

bool group_sample(struct group *group, struct rng *rng, uint32_t *config)
{
    if (group->gave_up_sampling) {
        return false;
    }
    if (!group->blind_draws_suffice) {
        group_count(group, EFFORT_SOME, 1);
    }
    if (!group->graph) {
        while (group->blind_draws_suffice && !sample_uniformly(&group->narrowing, rng, config)) {
        }
        if (group->blind_draws_suffice || sample_by_probes(group, rng, config) ||
            search(group, rng, budgets[EFFORT_SOME].steps, config)) {
            return true;
        }
        group_count(group, EFFORT_MUCH, 1);
    }
    if (!group->graph) {
        group->gave_up_sampling = !search(group, rng, budgets[EFFORT_MUCH].steps / 4, config);
        return !group->gave_up_sampling;
    }
    if (group->count > 0) {
        graph_draw(group->graph, rng, config);
    }
    return group->count > 0;
}

bool group_mend(struct group *group, struct rng *rng, uint32_t *config)
{
    if (!group->graph) {
        return backtrack_randomly(&group->narrowing, rng, true, MEND_STEPS, config);
    }
    if (group->count > 0) {
        graph_mend(group->graph, config);
    }
    return group->count > 0;
}

static bool backtrack_next(struct group *group, bool resume, enum effort effort, uint32_t *config)
{
    uint64_t limit = group->narrowing.steps + budgets[effort].steps;
    bool found = backtrack_in_order(&group->narrowing, group->cursors, resume, limit, config);
    group->gave_up_listing = !found && group->narrowing.steps >= limit;
    return found;
}

bool group_first(struct group *group, uint32_t *config)
{
    for (enum effort effort = EFFORT_LITTLE; effort <= EFFORT_MUCH; effort++) {
        group_count(group, effort, 1);
        group->lists_by_graph = group->graph != NULL;
        if (group->graph) {
            group->gave_up_listing = false;
            if (group->count > 0) {
                graph_first(group->graph, group->cursors, config);
            }
            return group->count > 0;
        }
        bool found = backtrack_next(group, false, effort, config);
        if (!group->gave_up_listing) {
            return found;
        }
    }
    return false;
}

bool group_next(struct group *group, uint32_t *config)
{
    return group->lists_by_graph ? graph_next(group->graph, group->cursors, config)
                                 : backtrack_next(group, true, EFFORT_MUCH, config);
}
