// For lookup.py: fills a store with made-up results, or times the library on such a store.
//   bench-lookup fill|time SPEC STORE KERNELS SHAPES
// Each kernel is the spec under another name, tuned with 100 trials on each of the shapes.
#include <stdio.h>

#include "base/clock.h"
#include "results/formats/spec_file.h"
#include "results/lookup/library/tune.h"
#include "schema/store/store.h"
#include "toolchain/toolchain.h"

enum {
    TRIALS = 100,
    LOOKUPS = 10000,
    LARGE_PRIME = 1640531513,
};

struct layout {
    struct spec *spec;
    const char *path;
    size_t kernels;
    size_t shapes;
    struct rng rng;
};

// Distinct multiples of 64. An offset of 32 gives a shape that is not tuned.
static struct shape shape_number(size_t number, int offset)
{
    struct shape shape = {0};
    shape_set(&shape, "M", 64 * (1 + (int64_t)number % 47) + offset);
    shape_set(&shape, "N", 64 * (1 + (int64_t)number / 47 % 47));
    shape_set(&shape, "K", 64 * (1 + (int64_t)number / 47 / 47));
    return shape;
}

static char *kernel_number(const struct layout *layout, size_t number)
{
    return number ? xformat("%s%zu", layout->spec->name, number) : xstrdup(layout->spec->name);
}

static void draw_configs(struct layout *layout, const struct space *space, struct strings *out)
{
    uint32_t *config = space_config_new(space);
    while (out->count < TRIALS) {
        for (size_t i = 0; i < space_knob_count(space); i++) {
            config[i] = rng_below(&layout->rng, space_choice_count(space, i));
        }
        char *json = space_allows(space, config) ? space_config_json(space, config) : NULL;
        if (json && !strings_contain(out, json)) {
            strings_add(out, json);
        }
        free(json);
    }
    free(config);
}

static bool fill_task(struct layout *layout, struct store *store, struct task_record task,
                      const struct strings *configs, struct error *err)
{
    char *reference_candidate;
    bool ok = store_task_open(store, &task, false, &reference_candidate, err);
    for (size_t i = 0; ok && i < configs->count; i++) {
        double time_ns = 1e6 * (1 + rng_unit(&layout->rng));
        const struct trial_record trial = {
            .task = task.id,
            .config = configs->items[i],
            .outcome = {.time_ns = time_ns,
                        .samples = {time_ns, time_ns, time_ns},
                        .sample_count = 3},
            .launch = task.version,
            .worker = "worker",
        };
        ok = store_trial_put(store, &trial, err);
    }
    return ok;
}

static bool fill_shape(struct layout *layout, struct store *store, struct task_record task,
                       size_t number, struct error *err)
{
    struct shape shape = shape_number(number, 0);
    struct space *space = spec_space(layout->spec, &shape, err);
    struct strings configs = {0};
    char *json = shape_json(&shape);
    task.shape = json;
    bool ok = space != NULL;
    if (ok) {
        draw_configs(layout, space, &configs);
    }
    for (size_t i = 0; ok && i < layout->kernels; i++) {
        char *kernel = kernel_number(layout, i);
        task.kernel = kernel;
        ok = fill_task(layout, store, task, &configs, err);
        free(kernel);
    }
    free(json);
    strings_clear(&configs);
    space_free(space);
    shape_clear(&shape);
    return ok;
}

static bool fill(struct layout *layout, struct error *err)
{
    struct spec_manifest manifest;
    struct store *store = store_open(layout->path, STORE_WRITE, err);
    if (!store || !spec_manifest(layout->spec, &manifest, err)) {
        return false;
    }
    struct device cpu;
    device_probe_cpu(&cpu);
    struct text document = {0};
    json_write(&document, layout->spec->document);
    const struct digest_hex version = digest_hex(&manifest.version);
    const struct task_record task = {
        .version = version.text,
        .device = device_kind(&cpu),
        .compiler = compiler_identify(layout->spec, &cpu, err),
        .device_json = device_json(&cpu),
        .backend = "cpu",
        .spec = document.data,
    };
    bool ok = task.compiler && store_begin(store, err);
    for (size_t i = 0; ok && i < layout->shapes; i++) {
        ok = fill_shape(layout, store, task, i, err);
    }
    return ok && store_commit(store, err);
}

// Asks about distinct tasks, in a scattered order. Prints the median in microseconds.
static bool time_pass(const struct layout *layout, struct tune_store *store, enum tune_match match,
                      struct error *err)
{
    size_t tasks = layout->kernels * layout->shapes;
    size_t count = tasks < LOOKUPS ? tasks : LOOKUPS;
    double *times = xcalloc(count, sizeof *times);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        size_t task = i * LARGE_PRIME % tasks;
        char *kernel = kernel_number(layout, task / layout->shapes);
        struct shape shape = shape_number(task % layout->shapes, match == TUNE_NEAREST ? 32 : 0);
        char *text = shape_text(&shape);
        uint64_t start = clock_now_ns();
        const struct tune_answer *answer = tune_lookup(store, kernel, text, NULL, match);
        ok = answer->status == TUNE_OK || error_failed(err, "%s", answer->message);
        tune_answer_free(answer);
        times[i] = (double)(clock_now_ns() - start) / 1000;
        free(text);
        shape_clear(&shape);
        free(kernel);
    }
    printf("%.1f ", quantile(times, count, 0.5));
    free(times);
    return ok;
}

// The second pass repeats the questions of the first.
static bool time_lookups(const struct layout *layout, enum tune_match match, struct error *err)
{
    struct tune_store *store = tune_open(layout->path);
    bool ok = true;
    for (int pass = 0; ok && pass < 2; pass++) {
        ok = time_pass(layout, store, match, err);
    }
    putchar('\n');
    tune_close(store);
    return ok;
}

int main(int argc, char **argv)
{
    if (argc != 6) {
        fputs("usage: bench-lookup fill|time SPEC STORE KERNELS SHAPES\n", stderr);
        return 2;
    }
    struct error err = {0};
    struct layout layout = {spec_load(argv[2], &err),
                            argv[3],
                            strtoul(argv[4], NULL, 10),
                            strtoul(argv[5], NULL, 10),
                            {1}};
    bool ok = layout.spec &&
              (strcmp(argv[1], "fill") == 0 ? fill(&layout, &err)
                                            : time_lookups(&layout, TUNE_EXACT, &err) &&
                                                  time_lookups(&layout, TUNE_NEAREST, &err));
    if (!ok) {
        fprintf(stderr, "%s\n", err.message);
    }
    return !ok;
}
