#include "cli/dispatch/variant_builder.h"

#include "base/machine/cpu.h"

bool variant_builder_open(struct variant_builder *shop, const struct library *library,
                          const struct variant *variant)
{
    *shop = (struct variant_builder){.library = library};
    shop->task = (struct build_task){
        .problem = variant->problem,
        .device = &library->processors.items[variant->processor].device,
        .folder = library->folder,
        .launcher = &shop->launcher,
        .default_config = variant->config,
    };
    return attempt_begin(&shop->attempt, library->spec, library->folder, &shop->place,
                         &shop->build) &&
           host_init(&shop->host, &shop->task, &shop->attempt);
}

bool variant_builder_close(struct variant_builder *shop, struct error *err)
{
    bool ok = shop->build.status == BUILD_DONE;
    if (!ok) {
        const struct text *said = &shop->build.output;
        error_set(err, ERROR_FAILED, "%.*s", (int)said->length - text_ends_with(said->data, "\n"),
                  said->data);
    }
    host_clear(&shop->host);
    attempt_end(&shop->attempt);
    build_clear(&shop->build);
    return ok;
}

bool variant_builder_compile(struct variant_builder *shop, const char *name, const char *text,
                             const char *object)
{
    char *source = attempt_path(&shop->attempt, name);
    struct strings words = {0};
    cpu_feature_flags(shop->library->abi, "", &words);
    strings_add_all(&words, &shop->library->target_flags);
    strings_add(&words, "-O2");
    strings_add(&words, "-fPIC");
    bool ok = attempt_write(&shop->attempt, source, text) &&
              host_compile_with(&shop->host, &shop->attempt, &languages[LANGUAGE_C], &words, source,
                                object);
    strings_clear(&words);
    free(source);
    return ok;
}

bool variant_builder_run(struct variant_builder *shop, const char *tool, const char *const *words,
                         char **output)
{
    struct strings argv = {0};
    strings_add_owned(&argv, abi_tool(shop->library->abi, tool));
    for (; *words; words++) {
        strings_add(&argv, *words);
    }
    const struct process_options options = {.argv = argv.items, .output_limit = SIZE_MAX};
    struct process_result result;
    bool ok = attempt_run(&shop->attempt, &options, &result) &&
              (result.exit_status == 0 || attempt_fail(&shop->attempt, BUILD_FAULT, "%s failed: %s",
                                                       tool, result.errors.data));
    if (output) {
        *output = text_take(&result.output);
    }
    process_result_clear(&result);
    strings_clear(&argv);
    return ok;
}
