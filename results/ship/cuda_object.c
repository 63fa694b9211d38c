#include "results/ship/cuda_object.h"

#include <strings.h>

#include "base/file.h"
#include "results/ship/generated.h"
#include "toolchain/generator.h"
#include "toolchain/gpu/cuda.h"
#include "toolchain/gpu/cuda_flags.h"

struct cuda_build {
    struct attempt attempt;
    struct cuda_compiler compiler;
    struct device device;
    const struct problem *problem;
    const uint32_t *config;
};

// NVRTC compiles no host code, and so no stub that launches a kernel.
static bool find_nvcc(const struct handover *handover, struct cuda_compiler *out, struct error *err)
{
    struct spec spec = *handover->query.kernel.spec;
    bool names_nvcc = spec.compiler && strcasecmp(spec.compiler, "nvrtc") != 0;
    spec.compiler = handover->compiler ? handover->compiler : names_nvcc ? spec.compiler : "nvcc";
    return cuda_compiler_choose(out, &spec, err);
}

// From 12.8 nvcc can hide a template's instance from other sources, and from 13 it does.
static bool may_hide_instances(const struct cuda_compiler *compiler)
{
    const char *release = strstr(compiler->version, "release ");
    return release && strtol(release + strlen("release "), NULL, 10) >= 13;
}

static bool run_nvcc(struct cuda_build *build, const struct gpu_source *source, const char *path,
                     const char *object)
{
    struct strings argv = {0};
    strings_add(&argv, build->compiler.program);
    strings_add(&argv, "-Xcompiler=-fPIC");
    if (may_hide_instances(&build->compiler)) {
        strings_add(&argv, "-static-global-template-stub=false");
    }
    cuda_flags_for_object(&source->flags, build->device.features, &argv);
    strings_add(&argv, "-c");
    strings_add(&argv, path);
    strings_format(&argv, "--output-file=%s", object);
    bool ok = attempt_run_tool(&build->attempt, &argv);
    strings_clear(&argv);
    return ok;
}

static bool compile(struct cuda_build *build, const char *path, struct error *err)
{
    struct attempt *attempt = &build->attempt;
    bool generates = attempt->spec->generate.count > 0;
    char *generated = generates ? generator_run(attempt, build->problem, build->config) : NULL;
    char *file = attempt_path(attempt, "kernel.cu");
    char *object = attempt_path(attempt, "kernel.o");
    struct gpu_source source;
    bool is_read = gpu_source_make(build->problem, build->config, generated, &source, err);
    text_add(&source.text,
             "\n__attribute__((used)) static const char tune_mark[] = \"" GENERATED_MARK "\";\n");
    bool ok = is_read && (((generated || !generates) &&
                           cuda_write_source(&build->compiler, attempt, &source, file) &&
                           run_nvcc(build, &source, file, object)) ||
                          error_input(err, "compile '%s': %s", path, attempt->out->output.data));
    ok = ok && generated_copy(object, path, 0666, err);
    gpu_source_clear(&source);
    free(object);
    free(file);
    free(generated);
    return ok;
}

bool cuda_object_write(struct handover *handover, const struct answer *answer, const char *path,
                       struct error *err)
{
    const struct spec *spec = handover->query.kernel.spec;
    const struct problem problem = {spec, answer->shape, .space = answer->space};
    const struct build_place anywhere = {0};
    struct cuda_build build = {.problem = &problem, .config = answer->picks[0].choices};
    struct build log;
    char *folder = folder_make_scratch("tune-object-", err);
    if (!folder) {
        return false;
    }
    bool ok = (attempt_begin(&build.attempt, spec, folder, &anywhere, &log) ||
               error_failed(err, "%s", log.output.data)) &&
              find_nvcc(handover, &build.compiler, err) &&
              handover_device(handover, answer, &build.device, err) && compile(&build, path, err);
    attempt_end(&build.attempt);
    build_clear(&log);
    device_clear(&build.device);
    cuda_compiler_clear(&build.compiler);
    folder_remove(folder);
    free(folder);
    return ok;
}
