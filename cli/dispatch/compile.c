// Compiles the variants, as many at once as there are processors.
#include <pthread.h>
#include <unistd.h>

#include "base/outcome.h"
#include "cli/dispatch/isolate.h"
#include "cli/dispatch/steps.h"
#include "cli/terminal.h"
#include "daemon/toolchains/declaration.h"
#include "daemon/toolchains/generator.h"

struct pool {
    struct library *library;
    atomic_size_t next;
    struct error *failures; // One for each variant.
};

static struct settings fit_settings(const struct workshop *shop, const struct variant *variant)
{
    const struct host *host = &shop->host;
    struct settings settings = settings_of(host, variant->config);
    flags_fit(&settings.flags, &shop->library->processors.items[variant->processor]);
    strings_add(&settings.flags, "-fno-lto"); // Names cannot be changed in its objects.
    if (abi_is_windows(shop->library->abi) && !host->compilers[host->language->id].is_clang) {
        // There, gcc spills AVX registers to a stack that it has not aligned for them.
        strings_add(&settings.flags, "-Wa,-muse-unaligned-vector-move");
    }
    return settings;
}

static bool list_sources(struct workshop *shop, const struct variant *variant, struct strings *out)
{
    const struct spec *spec = shop->library->spec;
    strings_add_all(out, &spec->sources);
    if (spec->generate.count == 0) {
        return true;
    }
    char *text = generator_run(&shop->job, variant->problem, variant->config);
    char *path = xformat("%s/generated.%s", shop->job.folder, shop->host.language->extensions[0]);
    bool ok = text && job_write(&shop->job, path, text);
    strings_add_owned(out, path);
    free(text);
    return ok;
}

static bool inspect_source(struct workshop *shop, const char *path, struct variant *variant)
{
    char *text = host_read(&shop->host, path);
    struct error err;
    const struct spec *spec = shop->library->spec;
    const struct spec_arg *returned = spec_returned(spec);
    const char *type = returned ? element_infos[returned->type].c_type
                                : declaration_result_type(text ? text : "", spec->entry, &err);
    bool ok = type || job_fail(&shop->job, BUILD_FAULT, "%s", err.message);
    if (type && (!variant->result_type || strcmp(type, "void") != 0)) {
        variant->result_type = type;
    }
    if (ok && text && abi_is_windows(shop->library->abi) && declaration_uses_long(text)) {
        ok =
            job_fail(&shop->job, BUILD_FAULT,
                     "%s uses 'long', which had 64 bits when it was checked and has 32 on Windows: "
                     "use int64_t or long long",
                     path);
    }
    free(text);
    return ok;
}

static bool compile_sources(struct workshop *shop, struct variant *variant)
{
    struct settings settings = fit_settings(shop, variant);
    struct strings sources = {0};
    struct strings objects = {0};
    bool ok = list_sources(shop, variant, &sources);
    for (size_t i = 0; ok && i < sources.count; i++) {
        ok = inspect_source(shop, sources.items[i], variant) &&
             host_compile(&shop->host, &shop->job, &settings, sources.items[i],
                          host_add_object(&shop->job, &objects), NULL);
    }
    ok = ok && isolate_objects(shop, &objects, variant);
    strings_clear(&objects);
    strings_clear(&sources);
    settings_clear(&settings);
    return ok;
}

static void *work(void *context)
{
    struct pool *pool = context;
    for (size_t i; (i = pool->next++) < pool->library->variant_count;) {
        struct variant *variant = &pool->library->variants[i];
        struct workshop shop;
        bool ok = workshop_open(&shop, pool->library, variant) && compile_sources(&shop, variant);
        // A fallback may need what its processor lacks. Any other failure ends the build.
        if (!ok && variant->is_fallback && shop.build.status != BUILD_FAULT) {
            variant->shape_count = 0;
        }
        workshop_close(&shop, &pool->failures[i]);
    }
    return NULL;
}

static void run_pool(struct pool *pool)
{
    size_t count = sysconf(_SC_NPROCESSORS_ONLN);
    count = count < pool->library->variant_count ? count : pool->library->variant_count;
    pthread_t *threads = xcalloc(count, sizeof *threads);
    size_t started = 0;
    while (started + 1 < count && pthread_create(&threads[started], NULL, work, pool) == 0) {
        started++;
    }
    work(pool);
    while (started > 0) {
        pthread_join(threads[--started], NULL);
    }
    free(threads);
}

static void note_omission(const char *title, const char *messages)
{
    char *cause = outcome_cause(OUTCOME_BUILD_ERROR, messages);
    terminal_say(stderr, "note: %s is left out, as it does not compile: %s\n", title, cause);
    free(cause);
}

bool library_compile(struct library *library, struct error *err)
{
    struct pool pool = {library, .failures = xcalloc(library->variant_count, sizeof *err)};
    run_pool(&pool);
    bool any_left = false;
    for (size_t i = 0; i < library->variant_count; i++) {
        any_left |= library->variants[i].shape_count > 0;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < library->variant_count; i++) {
        char *title = variant_title(library, &library->variants[i]);
        if (pool.failures[i].kind && any_left && library->variants[i].shape_count == 0) {
            note_omission(title, pool.failures[i].message);
        } else if (pool.failures[i].kind) {
            *err = pool.failures[i];
            ok = error_wrap(err, "compile %s", title);
        }
        free(title);
    }
    free(pool.failures);
    return ok;
}
