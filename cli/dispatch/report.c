// Tells the user which variant serves what.
#include "cli/dispatch/steps.h"
#include "cli/listing.h"
#include "cli/terminal.h"

enum {
    MOST_SHAPES_SHOWN = 3
};

static char *describe_shapes(const struct library *library, const struct variant *variant)
{
    struct text text = {0};
    for (size_t i = 0; i < variant->shape_count && i < MOST_SHAPES_SHOWN; i++) {
        char *shape = shape_text(&library->shapes[variant->shapes[i]].shape);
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
    char *words = variant_words(variant);
    char *shapes = describe_shapes(library, variant);
    listing_cell(listing, "%s", library->processors.items[variant->processor].name);
    listing_cell(listing, "%s", words);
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
    free(words);
}

void library_report(const struct library *library)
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
}
