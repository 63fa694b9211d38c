// usage: bench-search_speed [TRIALS]
// What a proposal costs, in two spaces of about 10^15 configurations with a made-up landscape.
#include <stdio.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "search/search.h"

enum {
    WINDOW = 100, // The trials before a report that it averages.
    HINTS = 250,  // From each source.
};

#define SIZES "[1, 2, 3, 4, 6, 8, 12, 16, 32, 64]"
#define SPLIT "{\"split\": 5040, \"parts\": 4}"

static const char flat_spec[] =
    "{\"knobs\": {\"A\":" SIZES ",\"B\":" SIZES ",\"C\":" SIZES ",\"D\":" SIZES ",\"E\":" SIZES
    ",\"F\":" SIZES ",\"G\":" SIZES ",\"H\":" SIZES ",\"I\":" SIZES ",\"J\":" SIZES ",\"K\":" SIZES
    ",\"L\":" SIZES ",\"M\":" SIZES ",\"N\":" SIZES ",\"O\":" SIZES "}}";

static const char schedule_spec[] =
    "{\"knobs\": {\"A\":" SPLIT ",\"B\":" SPLIT ",\"C\":" SPLIT ",\"D\":" SIZES ",\"E\":" SIZES
    ",\"ORDER\": {\"reorder\": [\"i\", \"j\", \"k\", \"l\", \"m\"]}"
    ",\"HINT\": {\"annotate\": [\"i\", \"j\", \"k\"]}}"
    ",\"constraints\": [\"A[3] * B[3] <= 256\", \"C[3] * D <= 512\"]}";

// A rough bowl, which differs a little from one source to the next.
static double cost_of(const struct space *space, const uint32_t *config, uint64_t source)
{
    double cost = 1;
    for (size_t knob = 0; knob < space_knob_count(space); knob++) {
        double features[8];
        size_t count = space_choice_features(space, knob, config[knob], features);
        double miss = log(1 + features[count - 1]) - (knob % 4 + 1) / 2.0;
        struct rng bump = {(source * 64 + knob) << 32 | config[knob]};
        cost += miss * miss / (1 + knob) + 0.05 * rng_unit(&bump);
    }
    return cost;
}

static void add_history(struct search *search, const struct space *space, size_t sources)
{
    struct error err;
    struct search *sampler = search_new(strategy_find("random", &err), space, 1);
    uint32_t *config = space_config_new(space);
    bool promising;
    for (size_t i = 0; i < sources * HINTS; i++) {
        uint64_t source = 1 + i / HINTS;
        search_ask(sampler, config, &promising);
        search_hint(search, source, config, OUTCOME_OK, cost_of(space, config, source));
    }
    free(config);
    search_free(sampler);
}

static void time_search(const struct space *space, const char *strategy, size_t sources,
                        size_t trials)
{
    struct error err;
    struct search *search = search_new(strategy_find(strategy, &err), space, 0);
    uint32_t *config = space_config_new(space);
    add_history(search, space, sources);
    printf("  %s, %zu sources:", strategy, sources);
    uint64_t start = clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
    uint64_t window_start = start;
    for (size_t trial = 1; trial <= trials; trial++) {
        bool promising;
        search_ask(search, config, &promising);
        search_tell(search, config, OUTCOME_OK, cost_of(space, config, 0));
        if (trial + WINDOW == trials) {
            window_start = clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
        }
    }
    uint64_t end = clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf(" %s a trial over %zu, %s over the last %d; peak so far %ld MB\n",
           duration_text((double)(end - start) / trials).text, trials,
           duration_text((double)(end - window_start) / WINDOW).text, WINDOW,
           usage.ru_maxrss / 1024);
    free(config);
    search_free(search);
}

int main(int argc, char **argv)
{
    size_t trials = argc > 1 ? strtoul(argv[1], NULL, 10) : 10000;
    const char *specs[] = {flat_spec, schedule_spec};
    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        struct error err;
        cJSON *tree = json_parse(specs[i], strlen(specs[i]), &err);
        struct json root = json_root(tree);
        struct space *space = tree ? space_new(&root, &(struct shape){0}, &err) : NULL;
        if (!space) {
            fprintf(stderr, "%s\n", err.message);
            return 1;
        }
        puts(specs[i] == flat_spec ? "15 knobs of 10 values" : "splits, an order and hints");
        time_search(space, "anneal", 0, 400);
        time_search(space, "anneal", 0, trials);
        time_search(space, "anneal", 16, 400);
        time_search(space, "random", 0, 1000000);
        space_free(space);
        cJSON_Delete(tree);
    }
    return 0;
}
