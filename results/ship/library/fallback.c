// Adds the spec's default to a library.
#include "results/ship/library/steps.h"

static bool add_fallback(struct library *library, size_t processor, size_t shape, struct map *known,
                         struct error *err)
{
    struct space *space = spec_space(library->spec, &library->shapes[shape].shape, err);
    uint32_t *choices = space ? space_config_new(space) : NULL;
    bool ok = space && space_default(space, choices, err);
    if (ok) {
        char *config = space_config_json(space, choices);
        char *identity = variant_identity(library, shape, config);
        bool added;
        union map_value *index = map_put(known, identity, strlen(identity), &added);
        index->number = added ? library->variant_count : index->number;
        ok = !added || variant_add(library, processor, shape, config, true, err);
        if (ok) {
            struct variant *variant = &library->variants[index->number];
            *ARRAY_PUSH(variant->shapes, variant->shape_count) = shape;
        }
        free(identity);
        free(config);
    }
    free(choices);
    space_free(space);
    return ok;
}

static bool add_fallbacks(struct library *library, size_t processor, struct error *err)
{
    struct map known = {0};
    bool ok = true;
    for (size_t shape = 0; ok && shape < library->shape_count; shape++) {
        ok = add_fallback(library, processor, shape, &known, err);
    }
    map_clear(&known, NULL);
    return ok;
}

// A processor gets a fallback of its own where that can be checked, is likely to be called, and
// differs from the baseline's.
bool library_add_fallbacks(struct library *library, const bool *has_winner, struct error *err)
{
    size_t baseline = library->processors.count - 1;
    bool may_be_called = library_may_serve_untuned(library, true);
    for (size_t i = 0; i < library->shape_count; i++) {
        may_be_called |= !has_winner[i];
    }
    if (!add_fallbacks(library, baseline, err)) {
        return false;
    }
    bool differs = flags_choose_instructions(&library->variants[library->variant_count - 1].flags,
                                             library->abi);
    bool ok = true;
    for (size_t i = 0; ok && may_be_called && differs && i < baseline; i++) {
        ok = !processor_runs_here(&library->processors.items[i]) || add_fallbacks(library, i, err);
    }
    return ok;
}
