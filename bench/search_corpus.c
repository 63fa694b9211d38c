// usage: bench-search_corpus PROBLEM STRATEGY SEEDS
// Runs a strategy as `tune run` would, on a problem of corpus_problems.py: the default, the start
// list, and then its own proposals, with 1% of noise on each time. For each seed it prints the
// trials until one was within 5% of the optimum (0 if none of 400 was), and at the moment when the
// search would have stopped, its trials, their builds' milliseconds and its best over the optimum.
#include <stdio.h>

#include "base/file.h"
#include "search/search.h"
#include "space/layout.h"

enum {
    BUDGET = 400
};

static const double NEAR = 1.05;
static const double NOISE = 0.01;

struct problem {
    cJSON *tree;
    struct space *space;
    double optimum;
};

struct measurement {
    double time; // Infinite for a failure.
    double build_ms;
};

static const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static const cJSON *find_row(const struct space *space, const cJSON *nest, const uint32_t *config)
{
    struct strings words = {0};
    for (const cJSON *name = member(nest, "knobs")->child; name; name = name->next) {
        size_t knob = space_find_knob(space, name->valuestring)->variable.index;
        strings_add_owned(&words, space_choice_word(space, knob, config[knob]));
    }
    char *key = strings_join(&words, " ");
    const cJSON *row = member(member(nest, "rows"), key);
    free(key);
    strings_clear(&words);
    return row;
}

static struct measurement measure(const struct problem *problem, const uint32_t *config)
{
    struct measurement total = {0};
    for (const cJSON *nest = member(problem->tree, "nests")->child; nest; nest = nest->next) {
        const cJSON *row = find_row(problem->space, nest, config);
        total.time += row && cJSON_IsNumber(row->child) ? row->child->valuedouble : INFINITY;
        total.build_ms += row ? row->child->next->valuedouble : 0;
    }
    return total;
}

static struct search *start_search(const struct problem *problem,
                                   const struct strategy_ops *strategy, uint64_t seed)
{
    const struct space *space = problem->space;
    struct search *search = search_new(strategy, space, seed);
    search_set_device(search, member(problem->tree, "device")->valuestring);
    const cJSON *starts = member(problem->tree, "start");
    uint32_t *config = space_config_new(space);
    for (const cJSON *start = starts ? starts->child : NULL; start; start = start->next) {
        char *text = cJSON_PrintUnformatted(start);
        if (space_config_fit(space, text, config) && space_allows(space, config)) {
            search_start_with(search, config);
        }
        free(text);
    }
    free(config);
    return search;
}

static void run(const struct problem *problem, const struct strategy_ops *strategy, uint64_t seed)
{
    struct search *search = start_search(problem, strategy, seed);
    struct rng rng = {rng_mix(~seed)};
    uint32_t *config = space_config_new(problem->space);
    space_default(problem->space, config, &(struct error){0});
    search_reserve(search, config);
    int hit = 0;
    int trials = 0;
    bool has_stopped = false;
    struct measurement spent = {INFINITY, 0};
    bool promising;
    for (int trial = 1; trial <= BUDGET && !(hit && has_stopped); trial++) {
        if (trial > 1 && search_ask(search, config, &promising) != ASK_READY) {
            break;
        }
        struct measurement found = measure(problem, config);
        search_tell(search, config, isfinite(found.time) ? OUTCOME_OK : OUTCOME_WRONG,
                    found.time * (1 + NOISE * rng_normal(&rng)));
        search_charge(search, config, (struct expense){found.build_ms, 3});
        hit = !hit && found.time <= NEAR * problem->optimum ? trial : hit;
        if (!has_stopped) {
            trials = trial;
            spent =
                (struct measurement){fmin(spent.time, found.time), spent.build_ms + found.build_ms};
            has_stopped = search_outlook(search).converged;
        }
    }
    printf("%d %d %.0f %.4f\n", hit, trials, spent.build_ms, spent.time / problem->optimum);
    free(config);
    search_free(search);
}

static bool load(const char *path, struct problem *problem, struct error *err)
{
    struct shape shape = {0};
    struct text text = {0};
    if (file_read(path, SIZE_MAX, &text, err)) {
        problem->tree = json_parse(text.data, text.length, err);
    }
    text_clear(&text);
    if (!problem->tree) {
        return false;
    }
    struct json root = json_root(problem->tree);
    struct json sizes = json_member(&root, "shape");
    problem->optimum = member(problem->tree, "optimum")->valuedouble;
    problem->space = shape_read(&shape, &sizes, err) ? space_new(&root, &shape, err) : NULL;
    if (problem->space && member(problem->tree, "start")) {
        space_limit_macros(problem->space, 0);
    }
    shape_clear(&shape);
    return problem->space;
}

int main(int argc, char **argv)
{
    struct error err = {.message = "usage: bench-search_corpus PROBLEM STRATEGY SEEDS"};
    struct problem problem = {0};
    const struct strategy_ops *strategy = argc == 4 ? strategy_find(argv[2], &err) : NULL;
    bool ok = strategy && load(argv[1], &problem, &err);
    for (long seed = 0; ok && seed < strtol(argv[3], NULL, 10); seed++) {
        run(&problem, strategy, seed);
    }
    if (!ok) {
        fprintf(stderr, "%s\n", err.message);
    }
    space_free(problem.space);
    cJSON_Delete(problem.tree);
    return !ok;
}
