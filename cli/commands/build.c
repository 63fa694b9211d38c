#include "cli/answers/query_options.h"
#include "cli/command.h"
#include "cli/listing.h"
#include "cli/terminal.h"
#include "results/ship/assumptions.h"
#include "results/ship/library/library.h"

enum {
    MOST_SHAPES_SHOWN = 3
};

static char *describe_shapes(const struct library *library, const struct variant *variant)
{
    struct text text = {0};
    for (size_t i = 0; i < variant->shape_count && i < MOST_SHAPES_SHOWN; i++) {
        char *shape = variant_shape_text(library, variant, i);
        text_format(&text, "%s%s", i ? "; " : "", *shape ? shape : "-");
        free(shape);
    }
    if (variant->shape_count > MOST_SHAPES_SHOWN) {
        text_format(&text, " and %zu more", variant->shape_count - MOST_SHAPES_SHOWN);
    }
    return text_take(&text);
}

static void add_row(struct listing *listing, const struct library *library,
                    const struct variant *variant)
{
    char *shapes = describe_shapes(library, variant);
    listing_cell(listing, "%s", library->processors.items[variant->processor].name);
    listing_cell(listing, "%s", variant->words);
    if (variant->is_fallback) {
        listing_cell(listing, "default");
    } else if (variant->loss > 0) {
        listing_cell(listing, "within %.1f%%", 100 * variant->loss);
    } else {
        listing_cell(listing, "best");
    }
    listing_cell(listing, "%s", shapes);
    listing_cell(listing, "%s", variant->guard ? "yes" : "no");
    free(shapes);
}

// Tells the user which variant serves what.
static void print_report(const struct library *library)
{
    static const char *const headings[] = {"PROCESSOR", "VARIANT",        "SPEED",
                                           "SHAPES",    "UNTUNED SHAPES", NULL};
    struct listing listing = {.headings = headings};
    bool any_guard = false;
    for (size_t processor = 0; processor < library->processors.count; processor++) {
        for (size_t i = 0; i < library->variant_count; i++) {
            const struct variant *variant = &library->variants[i];
            if (variant->processor == processor && variant->shape_count > 0) {
                add_row(&listing, library, variant);
                any_guard |= variant->guard != NULL;
            }
        }
    }
    listing_finish(&listing, "");
    if (!any_guard && library->interface.key_count > 0) {
        terminal_say(stderr,
                     "note: %s() aborts on any other shape, for which %s_variant() gives null\n",
                     library->spec->entry, library->spec->entry);
    }
    query_notes(&library->handover->query, "", &library->caveats);
    assumptions_note(&library->handover->query, &library->assumptions);
}

static bool read_tolerance(const struct arguments *args, double *out, struct error *err)
{
    const char *text = arguments_text(args, "tolerance", "3");
    char *end;
    *out = strtod(text, &end) / 100;
    return (end > text && *out >= 0 && (!*end || strcmp(end, "%") == 0)) ||
           error_input(err, "--tolerance: expected a percentage, such as 2.5, not '%s'", text);
}

static bool build(struct handover *handover, const struct arguments *args, struct error *err)
{
    struct library_options options = {
        .path = arguments_text(args, "output", NULL),
        .outputs.source = arguments_text(args, "header", NULL),
        .outputs.link_flags = arguments_text(args, "link-flags", NULL),
        .outputs.depfile = arguments_text(args, "depfile", NULL),
        .devices = arguments_list(args, "device"),
    };
    struct library library = {0};
    bool ok =
        read_tolerance(args, &options.tolerance, err) &&
        (options.path || error_input(err, "name the library with --output, such as libkernel.a")) &&
        library_build(&library, handover, &options, err);
    if (ok && library.is_up_to_date) {
        terminal_say(stderr, "%s is up to date\n", options.path);
    } else if (ok) {
        print_report(&library);
    }
    library_clear(&library);
    return ok;
}

static bool run(const struct arguments *args, struct error *err)
{
    return with_handover(args, build, err);
}

static const struct option options[] = {
    {"output", OPTION_TEXT, "FILE", "the library: libNAME.a, libNAME.so or NAME.dll"},
    {"header", OPTION_TEXT, "FILE", "also write a header that declares its functions"},
    {"link-flags", OPTION_TEXT, "FILE", "also write what a static library needs, for cc @FILE"},
    {"depfile", OPTION_TEXT, "FILE", "also write what the library depends on, for Make or Ninja"},
    {"tolerance", OPTION_TEXT, "PERCENT", "merge variants that are this close (default: 3)"},
    {"strict", OPTION_FLAG, NULL, "fail if a shape has no result, or only another compiler's"},
    OPTION_LIMIT,
    {"exact", OPTION_FLAG, NULL,
     "refuse another compiler's results, and those from before an edit"},
    {"target", OPTION_TEXT, "TRIPLET", "cross-compile, as for x86_64-w64-mingw32"},
    {"device", OPTION_LIST, "KIND", "only processors with KIND in their name (default: all)"},
    {"shape", OPTION_LIST, "M=64,N=64", "only this shape (default: the spec's and the store's)"},
    OPTIONS_SOURCE,
    OPTION_DB,
    OPTION_JOIN,
    {0},
};

const struct command command_build = {
    .name = "build",
    .group = GROUP_RESULTS,
    .usage =
        {
            .operands = "SPEC",
            .min_operands = 1,
            .max_operands = 1,
            .summary = "Build a library that picks the best variant at run time.",
            .details =
                "It has the kernel's own signature, and holds the winners for each tuned shape\n"
                "and kind of processor, with the spec's default as the fallback. A call takes a\n"
                "winner before the fallback, then the most similar processor's, then the nearest\n"
                "shape's. A shape variable keeps its tuned values if the code may depend on it:\n"
                "as a macro, in flags, in a knob's definition, or through a generator.",
            .example = "tune build gemv.json --output libgemv.a --header gemv.h",
            .options = options,
        },
    .run = run,
};
