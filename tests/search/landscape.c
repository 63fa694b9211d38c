#include "tests/search/landscape.h"

enum {
    SEEDS = 5
};

struct space *space_of(const char *members)
{
    write_json("space.json", until_test_ends(xformat("{%s}", members)));
    const char *text = read_file("space.json");
    struct error err;
    cJSON *tree = json_parse(text, strlen(text), &err);
    assert_ok(tree, err);
    struct json root = json_root(tree);
    struct space *space = space_new(&root, &(struct shape){0}, &err);
    assert_ok(space, err);
    cJSON_Delete(tree);
    return space;
}

double knob_value(const struct space *space, const uint32_t *config, size_t knob, size_t part)
{
    double parts[8];
    space_choice_features(space, knob, config[knob], parts);
    return parts[part];
}

struct search_result bowl(const struct space *space, const uint32_t *config)
{
    static const double optimum[] = {6, 2, 8, 3, 4};
    double misses[COUNT_OF(optimum)];
    double cost = 1;
    for (size_t knob = 0; knob < COUNT_OF(optimum); knob++) {
        misses[knob] = log(knob_value(space, config, knob, 0) / optimum[knob]);
        cost += fabs(misses[knob]) / 2;
    }
    return (struct search_result){OUTCOME_OK, .cost = cost + pow(misses[0] + misses[1], 2)};
}

uint32_t *ask_ready(struct search *search, const struct space *space)
{
    uint32_t *config = until_test_ends(space_config_new(space));
    bool promising;
    ck_assert_int_eq(search_ask(search, config, &promising), ASK_READY);
    ck_assert(space_allows(space, config));
    return config;
}

struct search_result step(struct search *search, const struct space *space, landscape measure)
{
    const uint32_t *config = ask_ready(search, space);
    struct search_result result = measure(space, config);
    search_tell(search, config, result.status, result.cost);
    return result;
}

int trials_to_reach(struct search *search, const struct space *space, landscape measure,
                    double goal)
{
    int trial = 1;
    for (; trial < GIVE_UP; trial++) {
        struct search_result result = step(search, space, measure);
        if (result.status == OUTCOME_OK && result.cost <= goal) {
            break;
        }
    }
    search_free(search);
    return trial;
}

double mean_trials(const struct strategy_ops *strategy, const struct space *space,
                   landscape measure, double goal)
{
    double total = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        total += trials_to_reach(search_new(strategy, space, seed), space, measure, goal);
    }
    return total / SEEDS;
}
