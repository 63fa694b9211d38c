#include "results/ship/library/variant_builder.h"

#include "base/machine/cpu.h"
#include "toolchain/declaration.h"
#include "toolchain/generator.h"

bool variant_builder_open(struct variant_builder *builder, const struct library *library,
                          struct variant *variant)
{
    *builder = (struct variant_builder){.library = library, .variant = variant};
    const struct build_task task = {
        .problem = variant->problem,
        .device = &library->processors.items[variant->processor].device,
        .folder = library->folder,
        .launcher = &builder->launcher,
        .default_config = variant->config,
    };
    fixed_task_init(&builder->fixed, &task, fixed_task_index(variant->problem, variant->config));
    return attempt_begin(&builder->attempt, library->spec, library->folder, &builder->place,
                         &builder->build) &&
           host_init(&builder->host, &builder->fixed.task, &builder->attempt);
}

bool variant_builder_close(struct variant_builder *builder, struct error *err)
{
    bool ok = builder->build.status == BUILD_DONE;
    if (!ok) {
        const struct text *said = &builder->build.output;
        error_set(err, ERROR_FAILED, "%.*s", (int)said->length - text_ends_with(said->data, "\n"),
                  said->data);
    }
    host_clear(&builder->host);
    fixed_task_clear(&builder->fixed);
    attempt_end(&builder->attempt);
    build_clear(&builder->build);
    return ok;
}

static void add_shipping_flags(const struct variant_builder *builder, struct strings *flags)
{
    const struct host *host = &builder->host;
    strings_add_all(flags, &builder->library->target_flags);
    // LTO's objects cannot be renamed, and mix with the caller's flags.
    strings_add(flags, "-fno-lto");
    if (abi_is_windows(builder->library->abi) && !host->compilers[host->language->id].is_clang) {
        // There, gcc spills AVX registers to a stack that it has not aligned for them.
        strings_add(flags, "-Wa,-muse-unaligned-vector-move");
    }
}

static bool list_sources(struct variant_builder *builder, struct strings *out)
{
    const struct spec *spec = builder->library->spec;
    strings_add_all(out, &spec->sources);
    if (spec->generate.count == 0) {
        return true;
    }
    char *text =
        generator_run(&builder->attempt, builder->variant->problem, builder->variant->config);
    char *path =
        xformat("%s/generated.%s", builder->attempt.folder, builder->host.language->extensions[0]);
    bool ok = text && attempt_write(&builder->attempt, path, text);
    strings_add_owned(out, path);
    free(text);
    return ok;
}

static bool inspect_source(struct variant_builder *builder, const char *path)
{
    struct variant *variant = builder->variant;
    char *text = host_read(&builder->host, path);
    struct error err;
    const struct spec *spec = builder->library->spec;
    const struct spec_arg *returned = spec_returned(spec);
    const char *type = returned ? element_infos[returned->type].c_type
                                : declaration_result_type(text ? text : "", spec->entry, &err);
    bool ok = type || attempt_fail(&builder->attempt, BUILD_FAULT, "%s", err.message);
    if (type && (!variant->result_type || strcmp(type, "void") != 0)) {
        variant->result_type = type;
    }
    if (ok && text && abi_is_windows(builder->library->abi) && declaration_uses_long(text)) {
        ok = attempt_fail(
            &builder->attempt, BUILD_FAULT,
            "%s uses 'long', which had 64 bits when it was checked and has 32 on Windows: "
            "use int64_t or long long",
            path);
    }
    free(text);
    return ok;
}

bool variant_builder_compile_kernel(struct variant_builder *builder, bool is_wrapped,
                                    struct strings *objects)
{
    add_shipping_flags(builder, &builder->host.defaults.flags);
    struct strings sources = {0};
    bool ok = list_sources(builder, &sources);
    for (size_t i = 0; ok && i < sources.count; i++) {
        ok = (!is_wrapped || inspect_source(builder, sources.items[i])) &&
             host_compile(&builder->host, &builder->attempt, &builder->host.defaults,
                          sources.items[i], host_add_object(&builder->attempt, objects),
                          builder->library->visibility_flags);
    }
    strings_clear(&sources);
    return ok;
}

bool variant_builder_link(struct variant_builder *builder, struct strings *words, const char *made)
{
    const struct host *host = &builder->host;
    strings_add(words, "-o");
    strings_add(words, made);
    return compiler_run(&host->compilers[host->language->id], &builder->attempt, NULL, words);
}

bool variant_builder_compile(struct variant_builder *builder, const char *name, const char *text,
                             const char *object)
{
    char *source = attempt_path(&builder->attempt, name);
    struct strings words = {0};
    cpu_feature_flags(builder->library->abi, "", &words);
    strings_add_all(&words, &builder->library->target_flags);
    strings_add(&words, "-O2");
    strings_add(&words, "-fPIC");
    bool ok = attempt_write(&builder->attempt, source, text) &&
              host_compile_with(&builder->host, &builder->attempt, &languages[LANGUAGE_C], &words,
                                source, object);
    strings_clear(&words);
    free(source);
    return ok;
}

bool variant_builder_run(struct variant_builder *builder, const char *tool,
                         const char *const *words, char **output)
{
    struct strings argv = {0};
    strings_add_owned(&argv, abi_tool(builder->library->abi, tool));
    for (; *words; words++) {
        strings_add(&argv, *words);
    }
    const struct process_options options = {.argv = argv.items, .output_limit = SIZE_MAX};
    struct process_result result;
    bool ok = attempt_run(&builder->attempt, &options, &result) &&
              (result.exit_status == 0 || attempt_fail(&builder->attempt, BUILD_FAULT,
                                                       "%s failed: %s", tool, result.errors.data));
    if (output) {
        *output = text_take(&result.output);
    }
    process_result_clear(&result);
    strings_clear(&argv);
    return ok;
}
