#include "space/spec/compilers.h"
#include "toolchain/cpu/language.h"
#include "toolchain/generator.h"
#include "toolchain/ops.h"

static const struct toolchain_ops *const toolchains[BACKEND_COUNT] = {
    [BACKEND_CPU] = &cpu_toolchain,
    [BACKEND_OPENCL] = &opencl_toolchain,
    [BACKEND_CUDA] = &cuda_toolchain,
    [BACKEND_COMMAND] = &command_toolchain,
};

const struct toolchain_ops *toolchain_find(const struct spec *spec, struct error *err)
{
    const char *language = spec->language ? spec->language : "";
    enum backend_id id = spec_backend(spec)->id;
    if (id != BACKEND_CPU || language_named(language)) {
        return toolchains[id];
    }
    error_set(err, ERROR_INPUT,
              "cannot build the language '%s': use c, c++, fortran, opencl, cuda or command, "
              "or give a \"build\" step in place of \"source\"",
              language);
    return NULL;
}

const char *toolchain_backend(const struct spec *spec)
{
    const char *device = spec_board(spec) ? DEVICE_BOARD : spec_backend(spec)->device;
    return toolchain_find(spec, &(struct error){0}) ? device : NULL;
}

bool toolchain_check(const struct spec *spec, struct error *err)
{
    return toolchain_find(spec, err) && (!spec_has_generator(spec) || generator_check(spec, err));
}

char *compiler_identify_choice(const struct spec *spec, const struct space *space, uint32_t choice,
                               const struct device *device, struct error *err)
{
    const struct toolchain_ops *ops = toolchain_find(spec, err);
    char *program = spec->compiler_knob ? compilers_program(spec, space, choice) : NULL;
    const struct spec fixed = compilers_fix(spec, program ? program : spec->compiler);
    char *version = ops ? ops->identify(&fixed, device, err) : NULL;
    free(program);
    return version;
}

static char *identify_each(const struct spec *spec, const struct device *device, struct error *err)
{
    struct space *space = spec_space(spec, &spec->shapes[0].shape, err);
    struct text list = {0};
    bool ok = space != NULL;
    for (uint32_t i = 0; ok && i < space_choice_count(space, compilers_knob(spec, space)); i++) {
        char *program = compilers_program(spec, space, i);
        char *version = compiler_identify_choice(spec, space, i, device, err);
        ok = version != NULL;
        compilers_list_add(&list, program, ok ? version : "");
        free(version);
        free(program);
    }
    space_free(space);
    if (!ok) {
        text_clear(&list);
    }
    return list.data;
}

char *compiler_identify(const struct spec *spec, const struct device *device, struct error *err)
{
    return spec->compiler_knob ? identify_each(spec, device, err)
                               : compiler_identify_choice(spec, NULL, 0, device, err);
}

// A compiler that gives another version each time that it is asked has not been upgraded.
bool toolchain_confirm(const struct build_task *task, struct attempt *attempt)
{
    if (!task->compiler) {
        return true;
    }
    struct error err;
    char *now = compiler_identify(attempt->spec, task->device, &err);
    bool differs = now && strcmp(now, task->compiler) != 0;
    char *again = differs ? compiler_identify(attempt->spec, task->device, &err) : NULL;
    bool ok = true;
    if (!now || (differs && !again)) {
        ok = attempt_fail(attempt, BUILD_FAULT, "%s", err.message);
    } else if (differs && strcmp(now, again) == 0) {
        text_clear(&attempt->out->output);
        text_format(&attempt->out->output,
                    "the compiler changed from '%s' to '%s', so tuning starts again with that",
                    task->compiler, now);
        attempt->out->status = BUILD_OUTDATED;
        ok = false;
    }
    free(again);
    free(now);
    return ok;
}
