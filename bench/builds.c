// usage: bench-builds SPEC...
// Builds the same random candidates as the server does, and with one plain compiler command each,
// in turns. Prints the processor time to prepare a builder, and the mean for a candidate both ways.
#include <stdio.h>
#include <sys/resource.h>

#include "base/file.h"
#include "base/process.h"
#include "results/formats/spec_file.h"
#include "space/walk.h"
#include "toolchain/toolchain.h"

enum {
    CANDIDATES = 50,
};

static const struct build_place anywhere = {0};

// Ours, and that of the programs that we have waited for.
static double processor_ms(void)
{
    const int whose[] = {RUSAGE_SELF, RUSAGE_CHILDREN};
    double ms = 0;
    for (size_t i = 0; i < COUNT_OF(whose); i++) {
        struct rusage used;
        getrusage(whose[i], &used);
        ms += 1e3 * (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
              1e-3 * (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec);
    }
    return ms;
}

static bool build_plainly(const struct problem *problem, const uint32_t *config, const char *folder,
                          struct error *err)
{
    const struct spec *spec = problem->spec;
    struct strings macros = {0};
    struct strings argv = {0};
    strings_add(&argv, spec->compiler ? spec->compiler : "gcc");
    toolchain_flags(spec, problem->space, &problem->shape, config, &argv);
    spec_macros(spec, problem->space, &problem->shape, config, &macros);
    for (size_t i = 0; i < macros.count; i++) {
        strings_add_owned(&argv, xformat("-D%s", macros.items[i]));
    }
    strings_add_all(&argv, &spec->sources);
    strings_add(&argv, "-fPIC");
    strings_add(&argv, "-shared");
    strings_add_owned(&argv, xformat("-o%s/plain.so", folder));
    struct process_result result;
    bool ok =
        process_run(&(struct process_options){argv.items, .folder = spec->folder}, &result, err) &&
        (result.exit_status == 0 || error_failed(err, "%s", result.errors.data));
    process_result_clear(&result);
    strings_clear(&argv);
    strings_clear(&macros);
    return ok;
}

static bool compare(const struct problem *problem, struct builder *builder, const char *folder,
                    struct error *err)
{
    struct walker *walker = walker_new(problem->space);
    uint32_t *config = space_config_new(problem->space);
    struct rng rng = {0};
    double ours_ms = 0;
    double plain_ms = 0;
    bool ok = true;
    for (int i = 0; ok && i < CANDIDATES; i++) {
        struct build build;
        walker_sample(walker, &rng, config);
        double start = processor_ms();
        builder_build(builder, config, &anywhere, &build);
        ours_ms += processor_ms() - start;
        start = processor_ms();
        ok = (build.status == BUILD_DONE || error_failed(err, "%s", build.output.data)) &&
             build_plainly(problem, config, folder, err);
        plain_ms += processor_ms() - start;
        build_clear(&build);
    }
    printf("%6.1f ms a candidate, %6.1f ms plainly (%.2fx)\n", ours_ms / CANDIDATES,
           plain_ms / CANDIDATES, plain_ms / ours_ms);
    free(config);
    walker_free(walker);
    return ok;
}

static bool time_problem(const struct problem *problem, struct error *err)
{
    char folder[] = "/tmp/bench-builds-XXXXXX";
    if (!mkdtemp(folder)) {
        return error_errno(err, "make a folder");
    }
    struct device device;
    device_probe_cpu(&device);
    double start = processor_ms();
    char *compiler = compiler_identify(problem->spec, &device, err);
    const struct builder_options options = {folder, .compiler = compiler};
    struct builder *builder =
        compiler ? builder_new(problem, &device, &options, &anywhere, err) : NULL;
    bool ok = builder && builder_build_helpers(builder, &anywhere, err);
    printf("%-12s %6.1f ms to prepare, ", problem->spec->name, processor_ms() - start);
    ok = ok && compare(problem, builder, folder, err);
    builder_free(builder);
    free(compiler);
    device_clear(&device);
    folder_remove(folder);
    return ok;
}

int main(int argc, char **argv)
{
    struct error err;
    bool ok = true;
    for (int i = 1; ok && i < argc; i++) {
        struct spec_manifest manifest = {0};
        struct spec *spec = spec_load(argv[i], &err);
        struct problem *problem = spec && spec_manifest(spec, &manifest, &err)
                                      ? problem_new(spec, &manifest, &spec->shapes[0].shape, &err)
                                      : NULL;
        ok = problem && time_problem(problem, &err);
        problem_free(problem);
        spec_manifest_clear(&manifest);
        spec_free(spec);
    }
    if (!ok) {
        fprintf(stderr, "%s\n", err.message);
    }
    return ok ? 0 : (int)err.kind;
}
