// Linked with tune-server's own main, in place of its compilers. An artifact is the time that its
// configuration takes, as text, padded to the size of a real one. See farm.py.
#include <math.h>

#include "toolchain/ops.h"

enum {
    ARTIFACT_SIZE = 15000
};

static void *create(const struct build_task *task, struct attempt *attempt)
{
    (void)attempt;
    return (void *)task->problem->space;
}

static void destroy(void *state)
{
    (void)state;
}

// A bowl over the knobs' values, with ripples.
static double landscape_ns(const char *config_json)
{
    double height = 0;
    double centre = 3;
    for (const char *at = config_json; (at = strchr(at, ':')); centre += 1.5) {
        double value = strtod(++at, NULL);
        height += pow(value - centre, 2) / 200 + (1 + sin(value * centre)) / 20;
    }
    return 1e6 * (1 + height);
}

static bool build(void *state, struct attempt *attempt, const uint32_t *config,
                  const char *generated)
{
    (void)generated;
    char *json = space_config_json(state, config);
    text_format(&attempt->out->artifact, "%f %-*s", landscape_ns(json), ARTIFACT_SIZE, json);
    free(json);
    return true;
}

// Otherwise each build would run the real compiler, to ask for its version.
static bool is_untouched(const void *state)
{
    (void)state;
    return true;
}

static const struct toolchain_ops simulated = {
    .create = create, .destroy = destroy, .build = build, .is_untouched = is_untouched};

// The linker's --wrap sends the builder's call here.
const struct toolchain_ops *__wrap_toolchain_find(const struct spec *spec, struct error *err);

const struct toolchain_ops *__wrap_toolchain_find(const struct spec *spec, struct error *err)
{
    (void)spec;
    (void)err;
    return &simulated;
}
