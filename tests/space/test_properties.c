// On seeded random spaces, the walker agrees with trying every configuration.
#include "space/walk/backtrack.h"
#include "space/walk/walker.h"
#include "tests/space/spaces.h"

enum {
    SPACES = 400
};

// Check records each assertion that passes, which is too slow for millions.
#define require(condition, spec)                              \
    do {                                                      \
        if (!(condition)) {                                   \
            ck_abort_msg("%s fails on %s", #condition, spec); \
        }                                                     \
    } while (0)

struct trial {
    const char *spec;
    struct space *space;
    struct walker *walker;
    struct rng rng;
    struct map valid; // Each has a counter.
    uint32_t *config;
    uint32_t *other;
    size_t size;
};

static void on_random_spaces(void (*prove)(struct trial *))
{
    for (uint64_t seed = 0; seed < SPACES; seed++) {
        struct trial trial = {.rng = {rng_mix(seed)}};
        trial.spec = random_spec(&trial.rng);
        trial.space = make_space(trial.spec, NULL);
        trial.walker = walker_new(trial.space);
        trial.config = until_test_ends(space_config_new(trial.space));
        trial.other = until_test_ends(space_config_new(trial.space));
        trial.size = space_config_size(trial.space);
        do {
            if (space_allows(trial.space, trial.config)) {
                map_put(&trial.valid, trial.config, trial.size, NULL);
            }
        } while (next_raw_config(trial.space, trial.config));
        prove(&trial);
        map_clear(&trial.valid, NULL);
        walker_free(trial.walker);
        space_free(trial.space);
    }
}

// Requires that the configuration is valid, and gives how often it was seen before.
static uint64_t see(struct trial *trial, const uint32_t *config)
{
    union map_value *seen = map_find(&trial->valid, config, trial->size);
    require(seen, trial->spec);
    return seen->number++;
}

static void prove_count_and_list(struct trial *trial)
{
    struct space_size size = walker_size(trial->walker);
    require(size.exact && size.count == trial->valid.count, trial->spec);
    for (uint64_t pass = 0; pass < 2; pass++, walker_rewind(trial->walker)) {
        size_t listed = 0;
        for (; walker_next(trial->walker, trial->config); listed++) {
            require(see(trial, trial->config) == pass, trial->spec);
        }
        require(listed == trial->valid.count, trial->spec);
    }
}

START_TEST(counts_and_lists_exactly_the_valid_configurations)
{
    on_random_spaces(prove_count_and_list);
}
END_TEST

static void prove_uniform(struct trial *trial)
{
    size_t count = trial->valid.count;
    size_t draws = count > 300 ? 300 : 30 * count;
    double squares = 0;
    for (size_t i = 0; i < draws; i++) {
        require(walker_sample(trial->walker, &trial->rng, trial->config), trial->spec);
        squares += 2.0 * see(trial, trial->config) + 1;
    }
    if (count == 0) {
        require(!walker_sample(trial->walker, &trial->rng, trial->config), trial->spec);
    } else if (count <= 300) {
        double chi_squared = squares * count / draws - draws;
        require(chi_squared < count + 6 * sqrt(2.0 * count) + 6, trial->spec);
    }
}

START_TEST(samples_uniformly)
{
    on_random_spaces(prove_uniform);
}
END_TEST

static void prove_moves(struct trial *trial)
{
    size_t count = trial->valid.count;
    if (count < 2) {
        walker_next(trial->walker, trial->config);
        require(!walker_move(trial->walker, &trial->rng, trial->config, trial->other), trial->spec);
        return;
    }
    walker_next(trial->walker, trial->config);
    size_t reached = 0;
    for (size_t i = 0; i < (count > 100 ? 500 : 100000) && reached < count; i++) {
        require(walker_move(trial->walker, &trial->rng, trial->config, trial->other), trial->spec);
        require(memcmp(trial->config, trial->other, trial->size) != 0, trial->spec);
        reached += see(trial, trial->other) == 0;
        memcpy(trial->config, trial->other, trial->size);
    }
    require(count > 100 || reached == count, trial->spec);
}

START_TEST(moves_are_valid_and_reach_everything)
{
    on_random_spaces(prove_moves);
}
END_TEST

static void prove_hunting(struct trial *trial)
{
    if (!walker_next(trial->walker, trial->config)) {
        return;
    }
    for (size_t i = 0; i < trial->walker->group_count; i++) {
        struct group *group = &trial->walker->groups[i];
        struct narrowing *narrowing = &group->narrowing;
        double listed = 0;
        memcpy(trial->other, trial->config, trial->size);
        for (; backtrack_in_order(narrowing, group->cursors, listed > 0, UINT64_MAX, trial->other);
             listed++) {
            see(trial, trial->other);
        }
        require(listed == group->count, trial->spec);
        double estimate = 0;
        for (int probe = 0; probe < 1000; probe++) {
            estimate += sample_within_bounds(narrowing, &trial->rng, trial->other) / 1000;
        }
        require(estimate > listed / 2 && estimate < listed * 2, trial->spec);
        require(backtrack_randomly(narrowing, &trial->rng, true, UINT32_MAX, trial->other),
                trial->spec);
        see(trial, trial->other);
    }
}

START_TEST(lists_estimates_and_finds_without_a_count)
{
    on_random_spaces(prove_hunting);
}
END_TEST

static void prove_default(struct trial *trial)
{
    struct error err;
    require(space_default(trial->space, trial->config, &err) == (trial->valid.count > 0),
            trial->spec);
    if (trial->valid.count) {
        see(trial, trial->config);
    } else {
        assert_contains(err.message, "the space is empty");
    }
}

START_TEST(has_a_default_unless_empty)
{
    on_random_spaces(prove_default);
}
END_TEST

static void prove_bounds(const struct space *space, const struct node *node, const char *text)
{
    struct bound bound = narrowing_bound(space, node);
    uint32_t config[3] = {0};
    do {
        struct value value = node_try(node, config);
        if (value_is_number(value)) {
            require(value_number(value) >= bound.low && value_number(value) <= bound.high, text);
            require(!bound.whole || value_is_whole(value), text);
        } else {
            require(value.kind == VALUE_FAULT ? bound.may_fail : !bound_is_known(&bound), text);
        }
    } while (next_raw_config(space, config));
    for (uint32_t i = 0; node->op != OP_COMPREHENSION && i < node->child_count; i++) {
        prove_bounds(space, node->children[i], text);
    }
}

START_TEST(every_value_lies_within_its_bounds)
{
    static const char *const specs[] = {
        "{'knobs': {'a': [1, 2, 7], 'b': [0, 3, 4], 'c': [5, 64]}}",
        "{'knobs': {'a': [-9, -1], 'b': [-2, 0, 3], 'c': [-0.75, 0.1, 2.5]}}",
        "{'knobs': {'a': [3, 4503599627370497], 'b': [-3037000500, 7], 'c': [1e-200, 1e200]}}",
    };
    struct space *space = make_space(specs[_i], NULL);
    struct rng rng = {_i};
    for (int i = 0; i < 3000; i++) {
        struct text text = {0};
        add_random_expression(&text, &rng, (const char *[]){"a", "b", "c", NULL}, 3);
        struct error err;
        struct expr *expr = expr_new(text.data, &space->scope, &err);
        require(expr, text.data);
        prove_bounds(space, expr->root, text.data);
        expr_free(expr);
        text_clear(&text);
    }
    space_free(space);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, counts_and_lists_exactly_the_valid_configurations);
    tcase_add_test(tests, samples_uniformly);
    tcase_add_test(tests, moves_are_valid_and_reach_everything);
    tcase_add_test(tests, lists_estimates_and_finds_without_a_count);
    tcase_add_test(tests, has_a_default_unless_empty);
    tcase_add_loop_test(tests, every_value_lies_within_its_bounds, 0, 3);
}
