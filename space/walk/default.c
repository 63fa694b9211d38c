// The configuration that a run measures first.
#include "space/walk/walker.h"

// Mends the configuration without changing the pinned knobs. Leaves it alone if it cannot.
static bool mend_around(const struct space *space, const uint32_t *pins, uint32_t *config)
{
    struct walker *walker = walker_new_variant(space, NULL, pins);
    uint32_t *mended = space_config_new(space);
    memcpy(mended, config, space_config_size(space));
    struct rng rng = {0};
    bool found = walker_mend(walker, &rng, mended);
    if (found) {
        memcpy(config, mended, space_config_size(space));
    }
    free(mended);
    walker_free(walker);
    return found;
}

// Keeps all of the values that the spec states if it can, and else as many as fit, the earlier
// knobs' first.
static bool keep_stated(const struct space *space, uint32_t *config)
{
    if (mend_around(space, space->stated, config)) {
        return true;
    }
    uint32_t *pins = space_config_new(space);
    memset(pins, 0xff, space_config_size(space));
    for (size_t i = 0; i < space->knob_count; i++) {
        pins[i] = space->stated[i];
        if (pins[i] != KNOB_NO_CHOICE) {
            struct walker *walker = walker_new_variant(space, NULL, pins);
            pins[i] = walker_size(walker).count > 0 ? pins[i] : KNOB_NO_CHOICE;
            walker_free(walker);
        }
    }
    bool found = mend_around(space, pins, config) || mend_around(space, NULL, config);
    free(pins);
    return found;
}

void space_stated_default(const struct space *space, uint32_t *config)
{
    for (size_t i = 0; i < space->knob_count; i++) {
        config[i] = space->stated[i] == KNOB_NO_CHOICE ? 0 : space->stated[i];
    }
    space_make_canonical(space, config);
}

bool space_default(const struct space *space, uint32_t *config, struct error *err)
{
    bool has_stated = false;
    for (size_t i = 0; i < space->knob_count; i++) {
        has_stated |= space->stated[i] != KNOB_NO_CHOICE;
    }
    space_stated_default(space, config);
    bool found = space_allows(space, config);
    if (found && space->restricted) {
        return true;
    }
    struct walker *walker = walker_new(space);
    if (walker_size(walker).count > 0 && !found) {
        struct rng rng = {0};
        found = has_stated ? keep_stated(space, config)
                           : walker_next(walker, config) || walker_sample(walker, &rng, config);
        walker_rewind(walker);
    }
    bool ok = walker_check(walker, err) && (found || walker_blame_emptiness(walker, err));
    walker_free(walker);
    return ok;
}
