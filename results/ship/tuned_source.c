#include "results/ship/tuned_source.h"

#include "base/file.h"
#include "base/text_file.h"
#include "space/spec/schedule.h"
#include "toolchain/generator.h"

enum {
    LARGEST_SOURCE = 64 << 20
};

bool tuned_source_check(const struct spec *spec, struct error *err)
{
    if (strcmp(spec->language, "c") != 0 && strcmp(spec->language, "c++") != 0) {
        return error_input(err, "--source: only a C or C++ kernel is written as one file");
    }
    if (spec->steps) {
        return error_input(err, "--source: the kernel has a build step, so use --object");
    }
    return (spec_has_generator(spec) || spec->sources.count == 1 ||
            error_input(err, "--source: the kernel has several sources, so use --object")) &&
           toolchain_check(spec, err);
}

const char *tuned_source_original(const struct spec *spec)
{
    if (spec->is_derived) {
        return schedule_source(spec);
    }
    return spec->generate.count ? NULL : spec->sources.items[0];
}

static char *run_generator(const struct problem *problem, const uint32_t *config,
                           const char *folder, struct error *err)
{
    struct attempt attempt;
    struct build build;
    const struct build_place place = {0};
    char *text = attempt_begin(&attempt, problem->spec, folder, &place, &build)
                     ? generator_run(&attempt, problem, config)
                     : NULL;
    if (!text) {
        error_set(err, ERROR_FAILED, "write the source: %s", build.output.data);
    }
    attempt_end(&attempt);
    build_clear(&build);
    return text;
}

static char *generate(const struct kernel_ref *kernel, const struct answer *answer,
                      struct error *err)
{
    struct problem *problem = problem_new(kernel->spec, &kernel->manifest, &answer->shape, err);
    char *folder = problem ? folder_make_scratch("tune-emit", err) : NULL;
    char *text = folder ? run_generator(problem, answer->picks[0].choices, folder, err) : NULL;
    if (folder) {
        folder_remove(folder);
    }
    free(folder);
    problem_free(problem);
    return text;
}

static char *read_original(const struct spec *spec, struct error *err)
{
    struct text text = {0};
    char *path = path_join(spec->folder, tuned_source_original(spec));
    char *contents = file_read(path, LARGEST_SOURCE, &text, err) ? text_take(&text) : NULL;
    text_clear(&text);
    free(path);
    return contents;
}

bool tuned_source_write(struct query *query, const struct answer *answer, struct text *out,
                        struct error *err)
{
    const struct spec *spec = query->kernel.spec;
    char *text =
        spec_has_generator(spec) ? generate(&query->kernel, answer, err) : read_original(spec, err);
    const char *start = text;
    bool ok = text && text_file_skip_mark(&start, err);
    if (ok) {
        text_add(out, start);
    }
    if (ok && spec->sources.count > (tuned_source_original(spec) != NULL)) {
        query_note(query, xstrdup("build it together with the kernel's other sources"));
    }
    free(text);
    return ok;
}

bool tuned_source_refuse_macros(const struct query *query, const struct spec *spec,
                                struct error *err)
{
    if (!spec || !schedule_has_knobs(spec)) {
        return true;
    }
    char *words = query_words(query, NULL);
    error_set(err, ERROR_INPUT,
              "the winner of %s is a derived schedule, which macros cannot hold\n"
              "To write it as C: tune emit %s --source --output %s.tuned.c",
              spec->name, words, spec->entry);
    free(words);
    return false;
}
