// Greedy set cover: the candidate that is good enough on the most shapes takes them, and so on.
#include "results/ship/assumptions.h"
#include "results/ship/library/steps.h"

// A shape on which a candidate is good enough.
struct coverage {
    size_t shape;
    double loss;
    const struct pick *pick;
};

struct candidate {
    const char *config;
    struct coverage *covered;
    size_t covered_count;
};

struct cover {
    struct candidate *candidates;
    size_t count;
    struct map indexes; // Of the candidates.
    bool is_fallback;
    bool *is_served; // For each shape.
};

// A configuration is one candidate on all shapes that give it the same code.
static struct candidate *find_or_add(struct cover *cover, const struct library *library,
                                     size_t shape, const char *config)
{
    struct shape baked = shape_copy(&library->shapes[shape].shape);
    for (size_t i = 0; i < library->interface.open.count; i++) {
        shape_set(&baked, library->interface.open.items[i], 0);
    }
    char *sizes = shape_text(&baked);
    char *identity = xformat("%s%s", config, sizes);
    free(sizes);
    shape_clear(&baked);
    bool added;
    union map_value *index = map_put(&cover->indexes, identity, strlen(identity), &added);
    free(identity);
    if (!added && index->number < cover->count) {
        return &cover->candidates[index->number];
    }
    index->number = cover->count;
    struct candidate *candidate = ARRAY_PUSH(cover->candidates, cover->count);
    candidate->config = config;
    return candidate;
}

static void gather(struct cover *cover, const struct library *library, const struct answer *answers,
                   double tolerance)
{
    for (size_t shape = 0; shape < library->shape_count; shape++) {
        const struct pick *picks = answers[shape].picks;
        for (size_t i = 0; i < answers[shape].pick_count; i++) {
            // A finalist's time is a median, and another trial's may be a lucky low.
            double loss = picks[i].cost > picks[0].cost ? picks[i].cost / picks[0].cost - 1 : 0;
            if (i > 0 && (tolerance == 0 || loss > tolerance)) {
                continue;
            }
            struct candidate *candidate = find_or_add(cover, library, shape, picks[i].config);
            *ARRAY_PUSH(candidate->covered, candidate->covered_count) =
                (struct coverage){shape, loss, &picks[i]};
        }
    }
}

// Of equally wide ones, that which loses least, and then the better ranked. Null once all is
// served.
static const struct candidate *widest(const struct cover *cover)
{
    const struct candidate *best = NULL;
    size_t best_width = 0;
    double best_loss = 0;
    for (size_t i = 0; i < cover->count; i++) {
        const struct candidate *candidate = &cover->candidates[i];
        size_t width = 0;
        double loss = 0;
        for (size_t j = 0; j < candidate->covered_count; j++) {
            if (!cover->is_served[candidate->covered[j].shape]) {
                width++;
                loss += candidate->covered[j].loss;
            }
        }
        if (width > best_width || (width == best_width && loss < best_loss)) {
            best = candidate;
            best_width = width;
            best_loss = loss;
        }
    }
    return best;
}

static bool add_variant(struct cover *cover, const struct candidate *candidate,
                        struct library *library, size_t processor, struct error *err)
{
    struct variant *variant = NULL;
    for (size_t i = 0; i < candidate->covered_count; i++) {
        const struct coverage *coverage = &candidate->covered[i];
        if (cover->is_served[coverage->shape]) {
            continue;
        }
        if (!variant && !(variant = variant_add(library, processor, coverage->shape,
                                                candidate->config, cover->is_fallback, err))) {
            return false;
        }
        cover->is_served[coverage->shape] = true;
        *ARRAY_PUSH(variant->shapes, variant->shape_count) = coverage->shape;
        variant->loss = coverage->loss > variant->loss ? coverage->loss : variant->loss;
        assumptions_of_audit(coverage->pick->assumptions, &variant->assumptions);
        if (!coverage->pick->audited && !cover->is_fallback) {
            strings_add_owned(&variant->unaudited,
                              shape_text(&library->shapes[coverage->shape].shape));
        }
    }
    return true;
}

bool library_add_variants(struct library *library, size_t processor, const struct answer *answers,
                          bool is_fallback, double tolerance, struct error *err)
{
    struct cover cover = {.is_fallback = is_fallback,
                          .is_served = xcalloc(library->shape_count, sizeof(bool))};
    gather(&cover, library, answers, tolerance);
    bool ok = true;
    for (const struct candidate *next; ok && (next = widest(&cover));) {
        ok = add_variant(&cover, next, library, processor, err);
    }
    for (size_t i = 0; i < cover.count; i++) {
        free(cover.candidates[i].covered);
    }
    map_clear(&cover.indexes, NULL);
    free(cover.candidates);
    free(cover.is_served);
    return ok;
}
