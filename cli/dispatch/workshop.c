#include "cli/dispatch/workshop.h"

#include "base/machine/cpu.h"

bool workshop_open(struct workshop *shop, const struct library *library,
                   const struct variant *variant)
{
    *shop = (struct workshop){.library = library};
    shop->task = (struct build_task){
        .problem = variant->problem,
        .device = &library->processors.items[variant->processor].device,
        .folder = library->folder,
        .launcher = &shop->launcher,
        .default_config = variant->config,
    };
    return job_begin(&shop->job, library->spec, library->folder, &shop->place, &shop->build) &&
           host_init(&shop->host, &shop->task, &shop->job);
}

bool workshop_close(struct workshop *shop, struct error *err)
{
    bool ok = shop->build.status == BUILD_DONE;
    if (!ok) {
        const struct text *said = &shop->build.output;
        error_set(err, ERROR_FAILED, "%.*s", (int)said->length - text_ends_with(said->data, "\n"),
                  said->data);
    }
    host_clear(&shop->host);
    job_end(&shop->job);
    build_clear(&shop->build);
    return ok;
}

bool workshop_compile(struct workshop *shop, const char *name, const char *text, const char *object)
{
    char *source = job_path(&shop->job, name);
    struct strings words = {0};
    cpu_feature_flags(shop->library->abi, "", &words);
    strings_add_all(&words, &shop->library->target_flags);
    strings_add(&words, "-O2");
    strings_add(&words, "-fPIC");
    bool ok =
        job_write(&shop->job, source, text) &&
        host_compile_with(&shop->host, &shop->job, &languages[LANGUAGE_C], &words, source, object);
    strings_clear(&words);
    free(source);
    return ok;
}

bool workshop_run(struct workshop *shop, const char *tool, const char *const *words, char **output)
{
    struct strings argv = {0};
    strings_add_owned(&argv, abi_tool(shop->library->abi, tool));
    for (; *words; words++) {
        strings_add(&argv, *words);
    }
    const struct process_options options = {.argv = argv.items, .output_limit = SIZE_MAX};
    struct process_result result;
    bool ok = job_run(&shop->job, &options, &result) &&
              (result.exit_status == 0 ||
               job_fail(&shop->job, BUILD_FAULT, "%s failed: %s", tool, result.errors.data));
    if (output) {
        *output = text_take(&result.output);
    }
    process_result_clear(&result);
    strings_clear(&argv);
    return ok;
}
