// Random schedules of random loop nests compute exactly what the nests do.
// TUNE_NEST_SEEDS=FIRST:COUNT runs other seeds, TUNE_NEST_CC another compiler or flags, and
// TUNE_KEEP_FAILURES=FOLDER keeps the files of those that fail.
#include "tests/loops/schedules/random_nest.h"

enum {
    USUAL_SEEDS = 40,
    SCHEDULES = 2,
};

START_TEST(schedules_agree_with_the_original)
{
    struct rng rng = {rng_mix(_i)};
    struct strings sources = {0};
    struct nest nest;
    while (!sources.count) {
        nest = random_nest(&rng);
        const cJSON *space = nest_analyse(&nest);
        for (int i = 0; i < SCHEDULES && json_at(space, "knobs")->child; i++) {
            const char *source = nest_source(space, nest_random_config(space, &rng, NULL));
            if (source) {
                strings_add_unique(&sources, source);
            }
        }
    }
    const char *compiler = getenv("TUNE_NEST_CC");
    nest_compare(&nest, &sources, compiler ? compiler : "cc -O1 -march=native", NULL);
    strings_clear(&sources);
}
END_TEST

void add_tests(TCase *tests)
{
    char *seeds = getenv("TUNE_NEST_SEEDS");
    int first = seeds ? (int)strtol(seeds, &seeds, 10) : 0;
    int count = seeds && *seeds == ':' ? (int)strtol(seeds + 1, NULL, 10) : USUAL_SEEDS;
    tcase_add_loop_test(tests, schedules_agree_with_the_original, first, first + count);
}
