#include "toolchain/command/filling.h"

#include "toolchain/generator.h"

struct filling filling_for(const struct problem *problem, const uint32_t *config)
{
    struct filling filling = {0};
    const struct space *space = problem->space;
    toolchain_values(space, &problem->shape, config, &filling.values);
    for (size_t i = 0; i < space_knob_count(space); i++) {
        const char *name = space_knob_name(space, i);
        char *word = space_choice_word(space, i, config[i]);
        if (strcmp(word, "null") == 0) {
            strings_add_owned(&filling.nulls, xformat("{%s}", name));
        }
        strings_add_owned(&filling.values, xformat("%s=%s", name, word)); // For a compound one.
        free(word);
    }
    const struct spec_command *steps = problem->spec->steps;
    if (steps->board) {
        strings_format(&filling.values, "BOARD=%s", steps->board);
    }
    for (size_t i = 0; i < steps->environment.count; i++) {
        strings_add_owned(&filling.environment,
                          text_fill(steps->environment.items[i], &filling.values));
    }
    if (steps->board) {
        strings_format(&filling.environment, "BOARD=%s", steps->board);
    }
    return filling;
}

void filling_clear(struct filling *filling)
{
    strings_clear(&filling->values);
    strings_clear(&filling->nulls);
    strings_clear(&filling->environment);
}

struct strings filling_argv(const struct filling *filling, const struct spec *spec,
                            const struct strings *step)
{
    struct strings argv = {0};
    if (step->count > 0 && step->items[0][0] != '/') {
        script_add_interpreter(spec, step->items[0], &argv);
    }
    for (size_t i = 0; i < step->count; i++) {
        char *word = text_fill(step->items[i], &filling->values);
        bool is_flag = step == &spec->steps->build && *step->items[i];
        if (*word || i == 0 || (!is_flag && !strings_contain(&filling->nulls, step->items[i]))) {
            strings_add(&argv, word);
        }
        free(word);
    }
    return argv;
}
