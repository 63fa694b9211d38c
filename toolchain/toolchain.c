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
              "cannot build the language '%s': use c, c++, fortran, opencl, cuda or command",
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
    return toolchain_find(spec, err) && (!spec->generate.count || generator_check(spec, err));
}

char *compiler_identify(const struct spec *spec, const struct device *device, struct error *err)
{
    const struct toolchain_ops *ops = toolchain_find(spec, err);
    return ops ? ops->identify(spec, device, err) : NULL;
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
