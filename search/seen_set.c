#include "search/seen_set.h"

#include "base/hash.h"

enum {
    STATE_BITS = 3,
    FIRST_CAPACITY = 64,
    MAX_MISSES = 32,         // Draws of seen configurations in a row, before the rest are listed.
    MAX_LEFTOVERS = 1 << 16, // Listed at a time.
};

struct seen_set {
    const struct space *space;
    struct walker *walker;

    // Open addressing. A slot is a configuration's hash, with its state in the lowest bits.
    uint64_t *slots;
    size_t capacity;
    size_t count;

    bool listing; // Sampling has stopped finding unseen configurations.
    uint32_t *leftovers;
    size_t leftover_count;
};

struct seen_set *seen_set_new(const struct space *space, struct walker *walker)
{
    struct seen_set *seen_set = xcalloc(1, sizeof *seen_set);
    seen_set->space = space;
    seen_set->walker = walker;
    seen_set->capacity = FIRST_CAPACITY;
    seen_set->slots = xcalloc(seen_set->capacity, sizeof *seen_set->slots);
    return seen_set;
}

void seen_set_free(struct seen_set *seen_set)
{
    if (seen_set) {
        free(seen_set->slots);
        free(seen_set->leftovers);
        free(seen_set);
    }
}

static uint64_t key_of(const struct seen_set *seen_set, const uint32_t *config)
{
    return hash_quick(config, space_config_size(seen_set->space)) & ~(uint64_t)STATE_BITS;
}

// The slot that holds `key`, or the empty one where it belongs.
static uint64_t *slot_for(const struct seen_set *seen_set, uint64_t key)
{
    size_t mask = seen_set->capacity - 1;
    size_t at = (key >> 2) & mask;
    while (seen_set->slots[at] && (seen_set->slots[at] ^ key) > STATE_BITS) {
        at = (at + 1) & mask;
    }
    return &seen_set->slots[at];
}

static void grow(struct seen_set *seen_set)
{
    uint64_t *old = seen_set->slots;
    size_t old_capacity = seen_set->capacity;
    seen_set->capacity *= 2;
    seen_set->slots = xcalloc(seen_set->capacity, sizeof *seen_set->slots);
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i]) {
            *slot_for(seen_set, old[i]) = old[i];
        }
    }
    free(old);
}

enum config_state seen_set_state(const struct seen_set *seen_set, const uint32_t *config)
{
    return *slot_for(seen_set, key_of(seen_set, config)) & STATE_BITS;
}

enum config_state seen_set_mark(struct seen_set *seen_set, const uint32_t *config,
                                enum config_state state)
{
    uint64_t key = key_of(seen_set, config);
    uint64_t *slot = slot_for(seen_set, key);
    enum config_state previous = *slot & STATE_BITS;
    *slot = key | state;
    if (previous == CONFIG_UNSEEN && ++seen_set->count > seen_set->capacity / 4 * 3) {
        grow(seen_set);
    }
    return previous;
}

bool seen_set_next(struct seen_set *seen_set, uint32_t *config)
{
    while (walker_next(seen_set->walker, config)) {
        if (seen_set_state(seen_set, config) == CONFIG_UNSEEN) {
            return true;
        }
    }
    return false;
}

static uint32_t *leftover(const struct seen_set *seen_set, size_t index)
{
    return seen_set->leftovers + index * space_knob_count(seen_set->space);
}

static bool list_leftovers(struct seen_set *seen_set, uint32_t *scratch)
{
    size_t size = space_config_size(seen_set->space);
    while (seen_set->leftover_count < MAX_LEFTOVERS && seen_set_next(seen_set, scratch)) {
        seen_set->leftovers = array_grow(seen_set->leftovers, seen_set->leftover_count, size);
        memcpy(leftover(seen_set, seen_set->leftover_count++), scratch, size);
    }
    return seen_set->leftover_count > 0;
}

// A leftover stays listed until it is seen, since the caller may only be looking.
static bool draw_leftover(struct seen_set *seen_set, struct rng *rng, uint32_t *config)
{
    size_t size = space_config_size(seen_set->space);
    while (seen_set->leftover_count > 0 || list_leftovers(seen_set, config)) {
        uint32_t *drawn = leftover(seen_set, rng_below(rng, seen_set->leftover_count));
        if (seen_set_state(seen_set, drawn) == CONFIG_UNSEEN) {
            memcpy(config, drawn, size);
            return true;
        }
        memmove(drawn, leftover(seen_set, --seen_set->leftover_count), size);
    }
    return false;
}

bool seen_set_draw(struct seen_set *seen_set, struct rng *rng, uint32_t *config)
{
    for (int miss = 0; !seen_set->listing && miss < MAX_MISSES; miss++) {
        if (!walker_sample(seen_set->walker, rng, config)) {
            break;
        }
        if (seen_set_state(seen_set, config) == CONFIG_UNSEEN) {
            return true;
        }
    }
    seen_set->listing = true;
    return draw_leftover(seen_set, rng, config);
}
