#include "results/ship/library/variant_builder.h"

#include "base/machine/cpu.h"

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
    free(builder->symbol);
    host_clear(&builder->host);
    fixed_task_clear(&builder->fixed);
    attempt_end(&builder->attempt);
    build_clear(&builder->build);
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
