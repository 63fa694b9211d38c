// Steps from one valid configuration to another.
#include "space/walk/walker.h"

enum {
    ATTEMPTS = 48,
    PLAIN_ATTEMPTS = 8, // After these, every invalid move is mended.
    MEND_ODDS = 8,      // Before that, one in so many is, which links what single moves cannot.
    JUMP_ODDS = 16, // One mend in so many is a fresh draw instead, so that nothing is out of reach.
    RESAMPLES = 32,
};

static bool same(const struct walker *walker, const uint32_t *a, const uint32_t *b)
{
    return memcmp(a, b, space_config_size(walker->space)) == 0;
}

// A chain's next move starts from one end of its last, which saves checking it again.
static bool starts_valid(struct walker *walker, const uint32_t *from)
{
    bool known = walker->has_moved &&
                 (same(walker, from, walker->last_from) || same(walker, from, walker->last_to));
    return known || space_allows(walker->space, from);
}

// Whether `to` is valid, if it was before this knob changed.
static bool survives_change(const struct walker *walker, uint32_t knob, uint32_t *to)
{
    const struct space *space = walker->space;
    if (space->restricted) {
        return space_allows(space, to);
    }
    const struct level *level = walker->places[knob].level;
    for (size_t i = 0; i < level->watch_count; i++) {
        const struct test *test = &level->watches[i].check->test;
        if (!value_is_true(node_try(test->node, to))) {
            if (test->rule->unless) {
                space_make_canonical(space, to);
                return space_allows(space, to);
            }
            return false;
        }
    }
    return true;
}

static bool mend_or_jump(struct walker *walker, struct group *group, struct rng *rng, uint32_t *to)
{
    walker_size(walker);
    bool jumps = group->graph && rng_next(rng) % JUMP_ODDS == 0;
    return jumps ? group_sample(group, rng, to) : group_mend(group, rng, to);
}

static bool try_moves(struct walker *walker, struct rng *rng, const uint32_t *from, uint32_t *to)
{
    const struct space *space = walker->space;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        uint32_t knob = walker->movable[rng_below(rng, walker->movable_count)];
        memcpy(to, from, space_config_size(space));
        to[knob] = knob_move(&space->knobs[knob], rng, from[knob]);
        bool valid = survives_change(walker, knob, to);
        if (!valid && (attempt >= PLAIN_ATTEMPTS || rng_next(rng) % MEND_ODDS == 0)) {
            valid = mend_or_jump(walker, walker->places[knob].group, rng, to);
        }
        if (valid && !same(walker, from, to)) {
            return true;
        }
    }
    return false;
}

// Draws one group anew. Each that has a choice gets its turns.
static bool try_resampling(struct walker *walker, struct rng *rng, const uint32_t *from,
                           uint32_t *to)
{
    walker_size(walker);
    size_t start = rng_below(rng, walker->group_count);
    for (size_t i = 0; i < walker->group_count; i++) {
        struct group *group = &walker->groups[(start + i) % walker->group_count];
        memcpy(to, from, space_config_size(walker->space));
        for (int draw = 0; draw < RESAMPLES && (group->count > 1 || !group->graph); draw++) {
            if (!group_sample(group, rng, to)) {
                break;
            }
            if (!same(walker, from, to)) {
                return true;
            }
        }
    }
    return false;
}

bool walker_mend(struct walker *walker, struct rng *rng, uint32_t *config)
{
    bool found = walker_size(walker).count > 0;
    for (size_t i = 0; found && i < walker->group_count; i++) {
        struct group *group = &walker->groups[i];
        found = group_mend(group, rng, config) || group_sample(group, rng, config);
    }
    return found;
}

bool walker_move(struct walker *walker, struct rng *rng, const uint32_t *from, uint32_t *to)
{
    size_t size = space_config_size(walker->space);
    if (!starts_valid(walker, from)) {
        memcpy(to, from, size);
        return walker_mend(walker, rng, to);
    }
    memcpy(walker->last_from, from, size);
    walker->has_moved =
        walker->movable_count && (try_moves(walker, rng, walker->last_from, to) ||
                                  try_resampling(walker, rng, walker->last_from, to));
    memcpy(walker->last_to, to, size);
    return walker->has_moved;
}
