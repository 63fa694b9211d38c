#include "space/walk.h"
#include "tests/fuzz/targets.h"

static void check_config(const struct space *space, const uint32_t *config)
{
    must(space_allows(space, config));
    char *json = space_config_json(space, config);
    uint32_t *parsed = space_config_new(space);
    must(space_config_parse(space, json, parsed));
    must(memcmp(parsed, config, space_config_size(space)) == 0);
    free(parsed);
    free(json);
}

void fuzz_walk(const struct space *space)
{
    struct rng rng = {1};
    struct walker *walker = walker_new(space);
    uint32_t *config = space_config_new(space);
    uint32_t *moved = space_config_new(space);
    struct space_size size = walker_size(walker);
    if (size.exact && size.count > 0 && walker_sample(walker, &rng, config)) {
        check_config(space, config);
        if (walker_move(walker, &rng, config, moved)) {
            check_config(space, moved);
        }
    }
    free(moved);
    free(config);
    walker_free(walker);
}
