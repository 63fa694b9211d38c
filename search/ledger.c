#include "search/ledger.h"

#include "base/hash.h"

enum {
    STANDING_BITS = 3,
    FIRST_CAPACITY = 64,
    MAX_MISSES = 32,         // Draws of seen configurations in a row, before the rest are listed.
    MAX_LEFTOVERS = 1 << 16, // Listed at a time.
};

struct ledger {
    const struct space *space;
    struct walker *walker;

    // Open addressing. A slot is a configuration's hash, with its standing in the lowest bits.
    uint64_t *slots;
    size_t capacity;
    size_t count;

    bool listing; // Sampling has stopped finding unseen configurations.
    uint32_t *leftovers;
    size_t leftover_count;
};

struct ledger *ledger_new(const struct space *space, struct walker *walker)
{
    struct ledger *ledger = xcalloc(1, sizeof *ledger);
    ledger->space = space;
    ledger->walker = walker;
    ledger->capacity = FIRST_CAPACITY;
    ledger->slots = xcalloc(ledger->capacity, sizeof *ledger->slots);
    return ledger;
}

void ledger_free(struct ledger *ledger)
{
    if (ledger) {
        free(ledger->slots);
        free(ledger->leftovers);
        free(ledger);
    }
}

static uint64_t key_of(const struct ledger *ledger, const uint32_t *config)
{
    return hash_quick(config, space_config_size(ledger->space)) & ~(uint64_t)STANDING_BITS;
}

// The slot that holds `key`, or the empty one where it belongs.
static uint64_t *slot_for(const struct ledger *ledger, uint64_t key)
{
    size_t mask = ledger->capacity - 1;
    size_t at = (key >> 2) & mask;
    while (ledger->slots[at] && (ledger->slots[at] ^ key) > STANDING_BITS) {
        at = (at + 1) & mask;
    }
    return &ledger->slots[at];
}

static void grow(struct ledger *ledger)
{
    uint64_t *old = ledger->slots;
    size_t old_capacity = ledger->capacity;
    ledger->capacity *= 2;
    ledger->slots = xcalloc(ledger->capacity, sizeof *ledger->slots);
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i]) {
            *slot_for(ledger, old[i]) = old[i];
        }
    }
    free(old);
}

enum standing ledger_standing(const struct ledger *ledger, const uint32_t *config)
{
    return *slot_for(ledger, key_of(ledger, config)) & STANDING_BITS;
}

enum standing ledger_mark(struct ledger *ledger, const uint32_t *config, enum standing standing)
{
    uint64_t key = key_of(ledger, config);
    uint64_t *slot = slot_for(ledger, key);
    enum standing previous = *slot & STANDING_BITS;
    *slot = key | standing;
    if (previous == STANDING_UNSEEN && ++ledger->count > ledger->capacity / 4 * 3) {
        grow(ledger);
    }
    return previous;
}

bool ledger_next(struct ledger *ledger, uint32_t *config)
{
    while (walker_next(ledger->walker, config)) {
        if (ledger_standing(ledger, config) == STANDING_UNSEEN) {
            return true;
        }
    }
    return false;
}

static uint32_t *leftover(const struct ledger *ledger, size_t index)
{
    return ledger->leftovers + index * space_knob_count(ledger->space);
}

static bool list_leftovers(struct ledger *ledger, uint32_t *scratch)
{
    size_t size = space_config_size(ledger->space);
    while (ledger->leftover_count < MAX_LEFTOVERS && ledger_next(ledger, scratch)) {
        ledger->leftovers = array_grow(ledger->leftovers, ledger->leftover_count, size);
        memcpy(leftover(ledger, ledger->leftover_count++), scratch, size);
    }
    return ledger->leftover_count > 0;
}

// A leftover stays listed until it is seen, since the caller may only be looking.
static bool draw_leftover(struct ledger *ledger, struct rng *rng, uint32_t *config)
{
    size_t size = space_config_size(ledger->space);
    while (ledger->leftover_count > 0 || list_leftovers(ledger, config)) {
        uint32_t *drawn = leftover(ledger, rng_below(rng, ledger->leftover_count));
        if (ledger_standing(ledger, drawn) == STANDING_UNSEEN) {
            memcpy(config, drawn, size);
            return true;
        }
        memmove(drawn, leftover(ledger, --ledger->leftover_count), size);
    }
    return false;
}

bool ledger_draw(struct ledger *ledger, struct rng *rng, uint32_t *config)
{
    for (int miss = 0; !ledger->listing && miss < MAX_MISSES; miss++) {
        if (!walker_sample(ledger->walker, rng, config)) {
            break;
        }
        if (ledger_standing(ledger, config) == STANDING_UNSEEN) {
            return true;
        }
    }
    ledger->listing = true;
    return draw_leftover(ledger, rng, config);
}
