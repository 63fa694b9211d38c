// Compiles the variants, as many at once as there are processors.
#include <pthread.h>
#include <unistd.h>

#include "results/ship/library/variant_builder.h"
#include "schema/records/outcome.h"

struct pool {
    struct library *library;
    atomic_size_t next;
    struct error *failures; // One for each variant.
};

static bool compile_variant(struct variant_builder *builder)
{
    flags_fit(&builder->host.defaults.flags,
              &builder->library->processors.items[builder->variant->processor]);
    struct strings objects = {0};
    bool ok = variant_builder_compile_kernel(builder, KERNEL_IN_LIBRARY, &objects) &&
              variant_builder_isolate(builder, &objects);
    strings_clear(&objects);
    return ok;
}

static void *work(void *context)
{
    struct pool *pool = context;
    for (size_t i; (i = pool->next++) < pool->library->variant_count;) {
        struct variant *variant = &pool->library->variants[i];
        struct variant_builder builder;
        bool ok =
            variant_builder_open(&builder, pool->library, variant) && compile_variant(&builder);
        // A fallback may need what its processor lacks. Any other failure ends the build.
        if (!ok && variant->is_fallback && builder.build.status != BUILD_FAULT) {
            variant->shape_count = 0;
        }
        variant_builder_close(&builder, &pool->failures[i]);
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
        const char *title = library->variants[i].title;
        if (pool.failures[i].kind && any_left && library->variants[i].shape_count == 0) {
            char *cause = outcome_cause(OUTCOME_BUILD_ERROR, pool.failures[i].message);
            query_note(&library->handover->query,
                       xformat("%s is left out, as it does not compile: %s", title, cause));
            free(cause);
        } else if (pool.failures[i].kind) {
            *err = pool.failures[i];
            ok = error_wrap(err, "compile %s", title);
        }
    }
    free(pool.failures);
    return ok;
}
