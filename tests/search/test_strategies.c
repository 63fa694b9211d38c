// What every strategy owes its caller.
#include "base/map.h"
#include "tests/search/landscape.h"

#define SMALL "'knobs': {'A': [1, 2, 3, 4, 5, 6], 'B': [1, 2, 4, 8], 'C': ['x', 'y']}, "
#define SMALL_RULE "'constraints': ['A * B <= 16']"
enum {
    SMALL_COUNT = 36
};

static struct search_result negative(const struct space *space, const uint32_t *config)
{
    return (struct search_result){OUTCOME_OK, .cost = 1 - knob_value(space, config, 0, 0)};
}

static struct search_result crash(const struct space *space, const uint32_t *config)
{
    (void)space;
    (void)config;
    return (struct search_result){OUTCOME_CRASH, .cost = NAN};
}

static enum ask ask_answer(struct search *search, const struct space *space)
{
    bool promising;
    return search_ask(search, until_test_ends(space_config_new(space)), &promising);
}

// Measures until it is exhausted, and returns how many it proposed. None may be in `seen`.
static size_t exhaust(struct search *search, const struct space *space, landscape measure,
                      struct map *seen)
{
    uint32_t *config = until_test_ends(space_config_new(space));
    size_t count = 0;
    bool promising;
    for (; search_ask(search, config, &promising) == ASK_READY; count++) {
        bool added;
        map_put(seen, config, space_config_size(space), &added);
        ck_assert_msg(added && space_allows(space, config), "a repeated or invalid proposal");
        struct search_result result = measure(space, config);
        search_tell(search, config, result.status, result.cost);
    }
    ck_assert_int_eq(ask_answer(search, space), ASK_EXHAUSTED);
    map_clear(seen, NULL);
    search_free(search);
    return count;
}

START_TEST(proposes_each_valid_configuration_once_whatever_the_results)
{
    struct space *space = space_of(SMALL SMALL_RULE);
    const landscape landscapes[] = {negative, crash};
    for (size_t i = 0; i < COUNT_OF(landscapes); i++) {
        struct search *search = search_new(strategies[_i], space, 1);
        ck_assert_int_eq(exhaust(search, space, landscapes[i], &(struct map){0}), SMALL_COUNT);
    }
    space_free(space);
}
END_TEST

START_TEST(never_proposes_what_was_told_reserved_or_discarded)
{
    struct space *space = space_of(SMALL SMALL_RULE);
    struct search *search = search_new(strategies[_i], space, 1);
    const uint32_t configs[][3] = {{0, 0, 0}, {1, 1, 1}, {2, 2, 0}};
    search_reserve(search, configs[0]);
    search_tell(search, configs[1], OUTCOME_SLOW, 3);
    search_tell(search, configs[1], OUTCOME_OK, 2);
    search_discard(search, configs[2]);
    struct map seen = {0};
    for (size_t i = 0; i < COUNT_OF(configs); i++) {
        map_put(&seen, configs[i], sizeof configs[i], NULL);
    }
    ck_assert_int_eq(exhaust(search, space, negative, &seen), SMALL_COUNT - COUNT_OF(configs));
    space_free(space);
}
END_TEST

START_TEST(ends_when_little_or_nothing_is_valid)
{
    static const struct {
        const char *members;
        size_t count;
    } cases[] = {
        {SMALL "'constraints': ['A > B', 'B > A']", 0},
        {"'knobs': {'A': [7]}", 1},
        {"'knobs': {'A': 'range(1000)', 'B': 'range(1000)'}, 'constraints': ['A * B == 997']", 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct space *space = space_of(cases[i].members);
        struct search *search = search_new(strategies[_i], space, 1);
        ck_assert_int_eq(exhaust(search, space, negative, &(struct map){0}), cases[i].count);
        space_free(space);
    }
}
END_TEST

START_TEST(equal_seeds_give_equal_proposals)
{
    struct space *space = space_of("'knobs': {" BOWL_KNOBS "}");
    struct search *twins[] = {search_new(strategies[_i], space, 9),
                              search_new(strategies[_i], space, 9)};
    for (int trial = 0; trial < 30; trial++) {
        const uint32_t *config = ask_ready(twins[0], space);
        ck_assert_mem_eq(config, ask_ready(twins[1], space), space_config_size(space));
        search_tell(twins[0], config, OUTCOME_OK, bowl(space, config).cost);
        search_tell(twins[1], config, OUTCOME_OK, bowl(space, config).cost);
    }
    search_free(twins[0]);
    search_free(twins[1]);
    space_free(space);
}
END_TEST

START_TEST(only_the_direct_chain_waits_for_pending_trials)
{
    struct space *space = space_of("'knobs': {" BOWL_KNOBS "}");
    struct search *search = search_new(strategies[_i], space, 1);
    step(search, space, bowl);
    const uint32_t *pending = ask_ready(search, space);
    enum ask expected = strategies[_i] == &strategy_anneal_direct ? ASK_WAIT : ASK_READY;
    for (int i = 0; i < 100; i++) {
        ck_assert_int_eq(ask_answer(search, space), expected);
    }
    search_discard(search, pending);
    ask_ready(search, space);
    search_free(search);
    space_free(space);
}
END_TEST

START_TEST(an_unknown_name_gets_the_known_ones)
{
    struct error err;
    ck_assert_ptr_eq(strategy_find(NULL, &err), &strategy_anneal);
    ck_assert_ptr_null(strategy_find("aneal", &err));
    ck_assert_int_eq(err.kind, ERROR_INPUT);
    assert_contains(err.message, "anneal, anneal-direct, random, exhaustive");
    assert_contains(err.message, "did you mean 'anneal'");
}
END_TEST

void add_tests(TCase *tests)
{
    int count = 0;
    while (strategies[count]) {
        count++;
    }
    tcase_add_loop_test(tests, proposes_each_valid_configuration_once_whatever_the_results, 0,
                        count);
    tcase_add_loop_test(tests, never_proposes_what_was_told_reserved_or_discarded, 0, count);
    tcase_add_loop_test(tests, ends_when_little_or_nothing_is_valid, 0, count);
    tcase_add_loop_test(tests, equal_seeds_give_equal_proposals, 0, count);
    tcase_add_loop_test(tests, only_the_direct_chain_waits_for_pending_trials, 0, count);
    tcase_add_test(tests, an_unknown_name_gets_the_known_ones);
}
