// Knobs that constraints tie together. It answers from its graph where that can be built, and by
// backtracking where it cannot. Each function touches only the group's knobs in `config`.
#pragma once

#include "space/walk.h"
#include "space/walk/graph.h"

struct group {
    struct narrowing narrowing;
    struct graph *graph;      // Null until it has been counted.
    int efforts_spent;        // The efforts below this have been tried.
    double count;             // An estimate, if there is no graph.
    bool blind_draws_suffice; // They are valid often enough to sample by.
    bool seems_empty;         // The estimate met nothing valid, though `count` is 1.
    bool gave_up_sampling;

    struct cursor *cursors;
    bool lists_by_graph;
    bool gave_up_listing;
};

void group_init(struct group *group, const struct space *space, const struct plan_group *plan,
                const uint32_t *pins);
void group_clear(struct group *group);

// Spends this effort, divided by `share`, unless it has already.
void group_count(struct group *group, enum effort effort, uint64_t share);

// The rest need a group that has been counted with some effort.
bool group_sample(struct group *group, struct rng *rng, uint32_t *config);

// Makes the configuration valid, keeping as much of it as it readily can.
bool group_mend(struct group *group, struct rng *rng, uint32_t *config);
bool group_first(struct group *group, uint32_t *config);
bool group_next(struct group *group, uint32_t *config);
