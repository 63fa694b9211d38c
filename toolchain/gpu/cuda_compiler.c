#include "toolchain/gpu/cuda_compiler.h"

#include <strings.h>

#include "base/companion.h"
#include "base/file.h"
#include "base/process.h"
#include "space/spec/includes.h"
#include "toolchain/gpu/cuda_flags.h"
#include "toolchain/gpu/source.h"

static char *toolkit_path(const char *name)
{
    const char *root = getenv("CUDA_HOME");
    return path_join(root && *root ? root : "/usr/local/cuda", name);
}

// `line_start` begins the line of `--version` to keep.
static bool ask_version(struct cuda_compiler *out, const struct spec *spec, const char *line_start,
                        struct error *err)
{
    const struct process_options options = {.argv = (char *[]){out->program, "--version", NULL},
                                            .folder = spec->folder,
                                            .merge_errors = true,
                                            .timeout_s = 60};
    struct process_result result;
    if (process_run(&options, &result, err)) {
        const char *said = result.output.data;
        const char *line = result.exit_status == 0 ? strstr(said, line_start) : NULL;
        out->version = line ? xstrndup(line, strcspn(line, "\r\n")) : NULL;
        error_set(err, ERROR_FAILED, "%.*s", (int)strcspn(said, "\n"), said);
    }
    process_result_clear(&result);
    return out->version != NULL;
}

static bool find_nvrtc(struct cuda_compiler *out, const struct spec *spec, struct error *err)
{
    free(out->program);
    out->program = companion_path("tune-nvrtc");
    out->is_nvrtc = ask_version(out, spec, "NVRTC", err);
    if (out->is_nvrtc) {
        strings_add_owned(&out->folders, toolkit_path("include"));
        strings_add_owned(&out->folders, toolkit_path("include/cccl"));
    }
    return out->is_nvrtc;
}

static bool find_nvcc(struct cuda_compiler *out, const struct spec *spec, struct error *err)
{
    const char *name = spec->compiler ? spec->compiler : "nvcc";
    free(out->program);
    out->program = process_find(name, spec->folder);
    if (!out->program) {
        out->program = strcmp(name, "nvcc") == 0 ? toolkit_path("bin/nvcc") : xstrdup(name);
    }
    return ask_version(out, spec, "Cuda compilation tools", err);
}

static bool suits_nvrtc(const char *header)
{
    static const char *const prefixes[] = {"cuda_fp",    "cuda_bf16", "cuda_pipeline",
                                           "cuda/",      "mma.h",     "cooperative_groups",
                                           "cub/block/", "cub/warp/", "cub/thread/"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (text_starts_with(header, prefixes[i])) {
            return true;
        }
    }
    return false;
}

static bool has_host_code(const struct spec *spec)
{
    struct text text = {0};
    struct error ignored;
    source_flatten_all(spec, &(struct strings){0}, &text, &ignored);
    if (spec->reference_launches.count) {
        source_flatten(spec, spec->reference, NULL, &text, &ignored);
    }
    bool found = strstr(text.data, "<<<") != NULL;
    struct include include;
    for (const char *at = text.data; !found && include_next(&text, &at, &include);) {
        found = include.kind <= INCLUDE_ANGLED && !suits_nvrtc(include.name);
        free(include.name);
    }
    text_clear(&text);
    return found;
}

bool cuda_compiler_choose(struct cuda_compiler *out, const struct spec *spec, struct error *err)
{
    *out = (struct cuda_compiler){0};
    if (spec->compiler) {
        bool wants_nvrtc = strcasecmp(spec->compiler, "nvrtc") == 0;
        return (wants_nvrtc ? find_nvrtc : find_nvcc)(out, spec, err) ||
               error_wrap(err, "the compiler '%s' cannot be used", spec->compiler);
    }
    bool found = has_host_code(spec) || cuda_flags_need_nvcc(&spec->flags)
                     ? find_nvcc(out, spec, err) || find_nvrtc(out, spec, err)
                     : find_nvrtc(out, spec, err) || find_nvcc(out, spec, err);
    return found || error_failed(err, "neither NVRTC nor nvcc is installed: get NVIDIA's CUDA "
                                      "toolkit (Debian: nvidia-cuda-toolkit, in non-free), and set "
                                      "CUDA_HOME if it is not in /usr/local/cuda");
}

void cuda_compiler_clear(struct cuda_compiler *compiler)
{
    free(compiler->program);
    free(compiler->version);
    strings_clear(&compiler->folders);
}
