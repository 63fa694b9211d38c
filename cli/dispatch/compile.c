// Compiles the variants, as many at once as there are processors.
#include <pthread.h>
#include <unistd.h>

#include "cli/dispatch/isolate.h"
#include "cli/dispatch/kernel.h"
#include "cli/dispatch/steps.h"
#include "cli/terminal.h"
#include "schema/records/outcome.h"

struct pool {
    struct library *library;
    atomic_size_t next;
    struct error *failures; // One for each variant.
};

static bool compile_variant(struct variant_builder *shop, struct variant *variant)
{
    struct settings settings = settings_of(&shop->host, variant->config);
    flags_fit(&settings.flags, &shop->library->processors.items[variant->processor]);
    struct strings objects = {0};
    bool ok = kernel_compile(shop, variant, &settings, true, &objects) &&
              isolate_objects(shop, &objects, variant);
    strings_clear(&objects);
    settings_clear(&settings);
    return ok;
}

static void *work(void *context)
{
    struct pool *pool = context;
    for (size_t i; (i = pool->next++) < pool->library->variant_count;) {
        struct variant *variant = &pool->library->variants[i];
        struct variant_builder shop;
        bool ok =
            variant_builder_open(&shop, pool->library, variant) && compile_variant(&shop, variant);
        // A fallback may need what its processor lacks. Any other failure ends the build.
        if (!ok && variant->is_fallback && shop.build.status != BUILD_FAULT) {
            variant->shape_count = 0;
        }
        variant_builder_close(&shop, &pool->failures[i]);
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
