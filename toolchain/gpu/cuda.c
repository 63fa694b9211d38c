// The toolchain for CUDA: compiles to a cubin for the worker's architecture.
#include <ctype.h>

#include "base/file.h"
#include "space/spec/tokens.h"
#include "toolchain/gpu/cuda.h"
#include "toolchain/gpu/cuda_flags.h"
#include "toolchain/gpu/gpu.h"
#include "toolchain/gpu/source.h"

enum {
    LARGEST_OUTPUT = 256 << 20
};

// Both compilers are made to say what each entry's symbol is, after these words and its number.
#define ENTRY_MARK "tune_entry_%zu = "

static char *cuda_identify(const struct spec *spec, const struct device *device, struct error *err)
{
    struct cuda_compiler compiler;
    char *name =
        cuda_compiler_choose(&compiler, spec, err)
            ? xformat("%s, driver %s", compiler.version, device->driver ? device->driver : "")
            : NULL;
    cuda_compiler_clear(&compiler);
    return name;
}

static bool is_parameter(const struct spec_arg *arg)
{
    return arg->memory == MEMORY_GLOBAL || arg->memory == MEMORY_GLOBAL_AND_CONSTANT;
}

static bool unroll_pragma_names(const char *text, const char *name)
{
    bool in_pragma = false;
    TOKEN_EACH(token, text) {
        in_pragma =
            token.in_directive && !token.starts_line && (in_pragma || token_is(&token, "unroll"));
        if (in_pragma && token_is(&token, name)) {
            return true;
        }
    }
    return false;
}

// nvcc expands no macro in `#pragma unroll`, so one that stands there has to be a constant too.
static void add_unroll_constant(const char *macro, const char *text, struct text *out)
{
    char *name = xstrndup(macro, strcspn(macro, "="));
    const char *value = macro + strlen(name) + 1;
    if (isdigit((unsigned char)*value) && unroll_pragma_names(text, name)) {
        text_format(out, "constexpr int %s = %s;\n", name, value);
    }
    free(name);
}

bool cuda_write_source(const struct cuda_compiler *compiler, struct attempt *attempt,
                       const struct gpu_source *source, const char *path)
{
    struct text text = {0};
    for (size_t i = 0; i < source->macros.count; i++) {
        if (!compiler->is_nvrtc) {
            add_unroll_constant(source->macros.items[i], source->text.data, &text);
        }
        source_add_define(source->macros.items[i], &text);
    }
    text_add(&text, source->text.data);
    for (size_t i = 0; !compiler->is_nvrtc && i < source->entries.count; i++) {
        text_format(&text, "#line 1 \"entry\"\n__device__ void *" ENTRY_MARK "(void *)&%s;\n", i,
                    source->entries.items[i]);
    }
    bool ok = attempt_write(attempt, path, text.data);
    text_clear(&text);
    return ok;
}

static bool run_compiler(const struct cuda_compiler *compiler, const struct device *device,
                         struct attempt *attempt, const struct gpu_source *source, const char *path)
{
    struct strings argv = {0};
    strings_add(&argv, compiler->program);
    if (compiler->is_nvrtc) {
        strings_add(&argv, path);
        strings_add_owned(&argv, strings_join(&source->entries, ";"));
        strings_add_owned(&argv, attempt_path(attempt, "kernel.cubin"));
        strings_add_owned(&argv, attempt_path(attempt, "kernel.ptx"));
    } else {
        strings_add(&argv, "-cubin");
        strings_add(&argv, path);
        strings_add_owned(&argv, xformat("--output-file=%s/kernel.cubin", attempt->folder));
        strings_add(&argv, "--keep");
        strings_add_owned(&argv, xformat("--keep-dir=%s", attempt->folder));
    }
    cuda_flags_for_cubin(&source->flags, device->features, &argv);
    for (size_t i = 0; i < compiler->folders.count; i++) {
        strings_add_owned(&argv, xformat("-I%s", compiler->folders.items[i]));
    }
    attempt_record(attempt, &argv);
    bool ok = attempt_run_tool(attempt, &argv);
    strings_clear(&argv);
    return ok;
}

static bool read_output(struct attempt *attempt, const char *name, struct text *out)
{
    char *path = attempt_path(attempt, name);
    struct error err;
    bool ok =
        file_read(path, LARGEST_OUTPUT, out, &err) ||
        attempt_fail(attempt, BUILD_ERROR, "%s; do the flags ask for other output?", err.message);
    free(path);
    return ok;
}

static bool gather_artifact(struct attempt *attempt, size_t entry_count)
{
    struct text listing = {0};
    bool ok = read_output(attempt, "kernel.ptx", &listing);
    struct strings symbols = {0};
    for (size_t i = 0; ok && i < entry_count; i++) {
        char *mark = xformat(ENTRY_MARK, i);
        const char *symbol = listing.data ? strstr(listing.data, mark) : NULL;
        ok = symbol || attempt_fail(attempt, BUILD_ERROR, "the compiler did not name the kernel");
        if (symbol) {
            symbol += strlen(mark);
            strings_add_owned(&symbols, xstrndup(symbol, strcspn(symbol, ";")));
        }
        free(mark);
    }
    gpu_start_artifact(attempt, &symbols, "");
    strings_clear(&symbols);
    text_clear(&listing);
    return ok && read_output(attempt, "kernel.cubin", &attempt->out->artifact);
}

static bool compile(const void *compiler, const struct device *device, struct attempt *attempt,
                    const struct gpu_source *source)
{
    char *path = attempt_path(attempt, "kernel.cu");
    bool ok = cuda_write_source(compiler, attempt, source, path) &&
              run_compiler(compiler, device, attempt, source, path) &&
              gather_artifact(attempt, source->entries.count);
    free(path);
    return ok;
}

static void release(void *compiler)
{
    cuda_compiler_clear(compiler);
    free(compiler);
}

static void *cuda_create(const struct build_task *task, struct attempt *attempt)
{
    struct cuda_compiler *compiler = xcalloc(1, sizeof *compiler);
    struct error err;
    if (!cuda_compiler_choose(compiler, attempt->spec, &err)) {
        attempt_fail(attempt, BUILD_FAULT, "%s", err.message);
        release(compiler);
        return NULL;
    }
    return gpu_create(&(struct gpu_dialect){is_parameter, compile, compiler, release}, task,
                      attempt);
}

const struct toolchain_ops cuda_toolchain = {
    .identify = cuda_identify,
    .create = cuda_create,
    .destroy = gpu_destroy,
    .build = gpu_build,
    .build_helper = gpu_build_helper,
    .build_screen = gpu_build_screen,
};
