#include "space/walk.h"

#include "space/layout.h"

struct walker {
    const struct space *space;
    uint32_t *cursor;
    bool done;
};

struct walker *walker_new(const struct space *space)
{
    return xmemdup(&(struct walker){space, space_config_new(space), false}, sizeof(struct walker));
}

void walker_free(struct walker *walker)
{
    if (walker) {
        free(walker->cursor);
        free(walker);
    }
}

static void draw(const struct space *space, struct rng *rng, uint32_t *config)
{
    for (size_t i = 0; i < space->knob_count; i++) {
        config[i] = rng_below(rng, space_choice_count(space, i));
    }
}

struct space_size walker_size(struct walker *walker)
{
    const struct space *space = walker->space;
    double raw = 1;
    for (size_t i = 0; i < space->knob_count; i++) {
        raw *= space_choice_count(space, i);
    }
    if (space->restricted || raw > 1e6) {
        return (struct space_size){space->restricted ? space->listed_count : raw,
                                   space->restricted};
    }
    struct walker *other = walker_new(space);
    uint32_t *config = space_config_new(space);
    struct space_size size = {0, true};
    while (walker_next(other, config)) {
        size.count++;
    }
    free(config);
    walker_free(other);
    return size;
}

bool walker_next(struct walker *walker, uint32_t *config)
{
    const struct space *space = walker->space;
    while (!walker->done) {
        memcpy(config, walker->cursor, space_config_size(space));
        size_t i = space->knob_count;
        for (; i > 0 && ++walker->cursor[i - 1] == space_choice_count(space, i - 1); i--) {
            walker->cursor[i - 1] = 0;
        }
        walker->done = i == 0;
        if (space_allows(space, config)) {
            return true;
        }
    }
    return false;
}

void walker_rewind(struct walker *walker)
{
    memset(walker->cursor, 0, space_config_size(walker->space));
    walker->done = false;
}

bool walker_sample(struct walker *walker, struct rng *rng, uint32_t *config)
{
    for (int attempt = 0; attempt < 1000000; attempt++) {
        draw(walker->space, rng, config);
        if (space_allows(walker->space, config)) {
            return true;
        }
    }
    return false;
}

bool walker_move(struct walker *walker, struct rng *rng, const uint32_t *from, uint32_t *to)
{
    const struct space *space = walker->space;
    for (int attempt = 0; space->knob_count && attempt < 256; attempt++) {
        memcpy(to, from, space_config_size(space));
        for (int moves = 1 + attempt / 64; moves > 0; moves--) {
            size_t i = rng_below(rng, space->knob_count);
            to[i] = space_choice_count(space, i) > 1 ? knob_move(&space->knobs[i], rng, to[i]) : 0;
        }
        space_make_canonical(space, to);
        if (memcmp(to, from, space_config_size(space)) != 0 && space_allows(space, to)) {
            return true;
        }
    }
    return false;
}

bool space_default(const struct space *space, uint32_t *config, struct error *err)
{
    for (size_t i = 0; i < space->knob_count; i++) {
        config[i] = space->wished[i] == KNOB_NO_CHOICE ? 0 : space->wished[i];
    }
    space_make_canonical(space, config);
    struct walker *walker = walker_new(space);
    bool found = space_allows(space, config) || walker_next(walker, config);
    walker_free(walker);
    return found || error_input(err, "no configuration is valid");
}
