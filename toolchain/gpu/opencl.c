// The toolchain for OpenCL. The worker's driver compiles, so an artifact is a complete source.
#include "toolchain/gpu/gpu.h"
#include "toolchain/gpu/source.h"

static char *opencl_identify(const struct spec *spec, const struct device *device,
                             struct error *err)
{
    if (spec->compiler) {
        error_set(err, ERROR_INPUT, "compiler: an OpenCL kernel is built by its device's driver");
        return NULL;
    }
    return xformat("%s %s", device->features, device->driver ? device->driver : "");
}

// The headers are in the text already, and their folders are not on the worker.
static char *join_options(const struct strings *flags)
{
    struct text options = {0};
    for (size_t i = 0; i < flags->count; i++) {
        if (strcmp(flags->items[i], "-I") == 0) {
            i++;
        } else if (!text_starts_with(flags->items[i], "-I")) {
            text_format(&options, "%s%s", options.length ? " " : "", flags->items[i]);
        }
    }
    return text_take(&options);
}

static bool package(const void *compiler, const struct device *device, struct attempt *attempt,
                    const struct gpu_source *source)
{
    (void)compiler;
    (void)device;
    char *options = join_options(&source->flags);
    gpu_start_artifact(attempt, &source->entries, options);
    text_format(&attempt->out->commands, "clBuildProgram%s%s", *options ? " " : "", options);
    for (size_t i = 0; i < source->macros.count; i++) {
        source_add_define(source->macros.items[i], &attempt->out->artifact);
        text_format(&attempt->out->commands, " -D%s", source->macros.items[i]);
    }
    text_add(&attempt->out->commands, "\n");
    text_add(&attempt->out->artifact, source->text.data);
    free(options);
    return true;
}

static void *opencl_create(const struct build_task *task, struct attempt *attempt)
{
    return gpu_create(&(struct gpu_dialect){.compile = package}, task, attempt);
}

const struct toolchain_ops opencl_toolchain = {
    .identify = opencl_identify,
    .create = opencl_create,
    .destroy = gpu_destroy,
    .build = gpu_build,
    .build_helper = gpu_build_helper,
    .build_screen = gpu_build_screen,
};
