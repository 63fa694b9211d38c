#include "cli/command.h"
#include "cli/space_report.h"
#include "cli/terminal.h"
#include "client/derive.h"
#include "space/spec/schedule.h"

// A space on one shape, and what to show of it.
struct space_view {
    const struct arguments *args;
    const char *title;
    const struct spec *spec;
    const struct shape *shape;
    const struct space *space;
    struct walker *walker;
    uint32_t *config;
};

static bool print_config(const struct space_view *view, struct error *err)
{
    char *json = space_config_json(view->space, view->config);
    bool ok = puts(json) != EOF || error_errno(err, "write the output");
    free(json);
    return ok;
}

// An empty space has a count and a list like any other, but its owner will want to know why.
static void warn_if_empty(const struct space_view *view)
{
    struct error why;
    if (walker_size(view->walker).count == 0) {
        walker_blame_emptiness(view->walker, &why);
        fprintf(stderr, "tune space: %s\n", why.message);
    }
}

static bool show_count(const struct space_view *view, struct error *err)
{
    struct space_size size = walker_count(view->walker, EFFORT_MUCH);
    if (!walker_check(view->walker, err)) {
        return false;
    }
    char *count = walker_count_text(view->walker);
    printf("%s%s\n", size.exact ? "" : "~", count);
    free(count);
    if (!size.exact) {
        fputs("tune space: that is an estimate, since counting would take too long\n", stderr);
    }
    warn_if_empty(view);
    return true;
}

static bool show_list(const struct space_view *view, struct error *err)
{
    walker_count(view->walker, EFFORT_SOME);
    bool ok = walker_check(view->walker, err);
    while (ok && walker_next(view->walker, view->config)) {
        ok = print_config(view, err);
    }
    ok = ok && walker_check(view->walker, err);
    if (ok) {
        warn_if_empty(view);
    }
    return ok;
}

static bool show_samples(const struct space_view *view, struct error *err)
{
    struct rng rng = {rng_mix(arguments_integer(view->args, "seed", 0))};
    for (int64_t left = arguments_integer(view->args, "sample", 0); left > 0; left--) {
        bool found = walker_sample(view->walker, &rng, view->config);
        if (!walker_check(view->walker, err) ||
            !(found ? print_config(view, err) : walker_blame_emptiness(view->walker, err))) {
            return false;
        }
    }
    return true;
}

static void show_schedules(const struct space_view *view)
{
    struct analysis analysis;
    struct strings notes = {0};
    if (schedule_find(view->spec, view->shape, &analysis) && analysis.description) {
        terminal_say(stdout, "\n%s%s", analysis.description,
                     text_ends_with(analysis.description, "\n") ? "" : "\n");
    }
    spec_derived_notes(view->spec, view->shape, &notes);
    for (size_t i = 0; i < notes.count; i++) {
        terminal_say(stdout, "%s%s\n", i ? "" : "\n", notes.items[i]);
    }
    strings_clear(&notes);
}

static bool show_report(const struct space_view *view, struct error *err)
{
    bool empty = walker_count(view->walker, EFFORT_MUCH).count == 0;
    if (!walker_check(view->walker, err)) {
        return false;
    }
    space_report_print(stdout, view->title, view->space, view->walker);
    show_schedules(view);
    fflush(stdout);
    return !empty || walker_blame_emptiness(view->walker, err);
}

static bool show_shape(const struct arguments *args, const struct spec *spec,
                       const struct shape *shape, struct error *err)
{
    struct space *space = spec_space(spec, shape, err);
    if (!space) {
        return false;
    }
    char *sizes = shape_text(shape);
    char *title = xformat("%s%s%s", spec->path, shape->count ? " on " : "", sizes);
    const struct space_view view = {
        args, title, spec, shape, space, walker_new(space), space_config_new(space)};
    bool ok = arguments_has(args, "count")    ? show_count(&view, err)
              : arguments_has(args, "list")   ? show_list(&view, err)
              : arguments_has(args, "sample") ? show_samples(&view, err)
                                              : show_report(&view, err);
    if (!ok) {
        error_prefix(err, "%s", title);
    }
    free(view.config);
    walker_free(view.walker);
    free(title);
    free(sizes);
    space_free(space);
    return ok;
}

static bool run(const struct arguments *args, struct error *err)
{
    if (!arguments_exclude(args, "count", "list", err) ||
        !arguments_exclude(args, "count", "sample", err) ||
        !arguments_exclude(args, "list", "sample", err)) {
        return false;
    }
    const struct spec_options kernel = kernel_options_with_shapes(args);
    struct spec *spec = spec_read(args->operands.items[0], &kernel, err);
    struct spec_shape *shapes = NULL;
    size_t count = 0;
    bool ok = spec &&
              (spec->is_derived || cJSON_HasObjectItem(spec->document, "knobs") ||
               error_input(err, "%s: it has no \"knobs\"", spec->path)) &&
              spec_choose_shapes(spec, arguments_list(args, "shape"), &shapes, &count, err);
    for (size_t i = 0; ok && i < count; i++) {
        ok = show_shape(args, spec, &shapes[i].shape, err);
    }
    spec_shapes_free(shapes, count);
    spec_free(spec);
    return ok;
}

const struct command command_space = {
    .name = "space",
    .group = GROUP_TUNING,
    .usage =
        {
            .operands = "SPEC|FILE.c",
            .min_operands = 1,
            .max_operands = 1,
            .summary = "Explain, count, list or sample a spec's configurations.",
            .details =
                "With no option, shows the knobs, the raw and valid sizes, and what each\n"
                "constraint removes; \"Only it\" counts those that no other constraint removes.\n"
                "SPEC needs only knobs, and may be a T1 or MXNet file: ops.json#dot picks one.",
            .example = "tune space sgemm.json --shape M=512 --sample 5",
            .options =
                (const struct option[]){
                    OPTIONS_SOURCE,
                    OPTION_SHAPE,
                    {"count", OPTION_FLAG, NULL, "print how many are valid (~ marks an estimate)"},
                    {"list", OPTION_FLAG, NULL, "print each valid one, as a line of JSON"},
                    {"sample", OPTION_COUNT, "N", "print N independent random ones"},
                    OPTION_SEED,
                    {0},
                },
        },
    .run = run,
};
