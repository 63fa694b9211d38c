#include "results/ship/query.h"

static bool read_shapes(struct query *query, struct error *err)
{
    const struct strings *texts = query->options.shapes;
    if (query->kernel.spec) {
        return spec_choose_shapes(query->kernel.spec, texts, &query->shapes, &query->shape_count,
                                  err);
    }
    query->shape_count = texts->count ? texts->count : 1;
    query->shapes = xcalloc(query->shape_count, sizeof *query->shapes);
    for (size_t i = 0; i < texts->count; i++) {
        if (!shape_parse(&query->shapes[i].shape, texts->items[i], err)) {
            return false;
        }
    }
    return true;
}

bool query_prepare(struct query *query, struct error *err)
{
    struct query_options *options = &query->options;
    options->source.shapes = options->shapes;
    bool ok =
        (options->spec ? kernel_ref_of_spec(&query->kernel, spec_copy(options->spec, err), err)
                       : kernel_ref_read(&query->kernel, options->kernel, &options->source, err)) &&
        read_shapes(query, err);
    query->asked_count = query->shape_count;
    return ok;
}

static bool has_default(const struct spec *spec, const struct shape *shape)
{
    struct error ignored;
    struct space *space = spec_space(spec, shape, &ignored);
    uint32_t *config = space ? space_config_new(space) : NULL;
    bool has = space && space_default(space, config, &ignored);
    free(config);
    space_free(space);
    return has;
}

void query_add_shape(struct query *query, const struct shape *shape)
{
    const struct shape *first = &query->shapes[0].shape;
    bool wanted = query->options.shapes->count == 0 && !query->kernel.spec->shares_winner &&
                  shape->count == first->count;
    for (size_t i = 0; wanted && i < first->count; i++) {
        wanted = shape_get(shape, first->variables[i].name) != NULL;
    }
    for (size_t i = 0; wanted && i < query->shape_count; i++) {
        wanted = !shape_equal(&query->shapes[i].shape, shape);
    }
    if (wanted && has_default(query->kernel.spec, shape)) {
        query->shapes = xrealloc(query->shapes, query->shape_count + 1, sizeof *query->shapes);
        query->shapes[query->shape_count++] = (struct spec_shape){shape_copy(shape), 1};
    }
}

void query_clear(struct query *query)
{
    lookup_free(query->lookup);
    store_close(query->store);
    spec_shapes_free(query->shapes, query->shape_count);
    kernel_ref_clear(&query->kernel);
    map_clear(&query->notes, NULL);
    free(query->options.store_hint);
}

void query_note(struct query *query, char *note)
{
    bool is_new;
    map_put(&query->notes, note, strlen(note), &is_new);
    if (is_new) {
        query->options.note(query->options.context, note);
    }
    free(note);
}

void query_notes(struct query *query, const char *lead, const struct strings *notes)
{
    for (size_t i = 0; i < notes->count; i++) {
        query_note(query, xformat("%s%s", lead, notes->items[i]));
    }
}

bool query_open(struct query *query, struct error *err)
{
    const struct lookup_subject subject = kernel_ref_subject(&query->kernel, query->options.device);
    if (!query->store) {
        query->store = query->options.open_store(query->options.context, subject.kernel, err);
    }
    lookup_free(query->lookup);
    query->lookup = NULL;
    bool ok = query->store && (query->lookup = lookup_new(query->store, &subject, err));
    for (size_t i = 0; ok && !subject.spec && i < query->shape_count; i++) {
        ok = lookup_complete_shape(query->lookup, &query->shapes[i].shape, err);
    }
    if (!ok && err->kind == ERROR_NO_ANSWER) {
        query_suggest_run(query, NULL, err);
    }
    return ok;
}

static bool asks_for_all_shapes(const struct query *query, const struct spec *spec)
{
    return spec && spec->shares_winner && query->options.shapes->count == 0;
}

size_t query_answer_count(const struct query *query)
{
    return asks_for_all_shapes(query, query->kernel.spec) ? 1 : query->shape_count;
}

bool query_find_earlier(struct query *query, size_t shape, size_t top, struct answer *out,
                        struct error *err)
{
    bool ok = lookup_find_earlier(query->lookup, &query->shapes[shape].shape, query->options.reach,
                                  query->options.limits, top, out, err);
    out->is_for_all_shapes = asks_for_all_shapes(query, out->spec);
    return ok;
}

bool query_find(struct query *query, size_t shape, size_t top, struct answer *out,
                struct error *err)
{
    const struct shape *asked = &query->shapes[shape].shape;
    bool ok = lookup_find_within(query->lookup, asked, query->options.reach, query->options.limits,
                                 top, out, err);
    out->is_for_all_shapes = asks_for_all_shapes(query, out->spec);
    if (!ok && err->kind == ERROR_NO_ANSWER) {
        query_suggest_run(query, asked, err);
    }
    return ok;
}

bool query_default(const struct query *query, size_t shape, struct answer *out, struct error *err)
{
    const struct kernel_ref *kernel = &query->kernel;
    *out = (struct answer){
        .shape = shape_copy(&query->shapes[shape].shape),
        .space = spec_space(kernel->spec, &query->shapes[shape].shape, err),
        .kernel = kernel->name,
        .version = kernel->version.text,
        .spec = kernel->spec,
        .is_for_all_shapes = asks_for_all_shapes(query, kernel->spec),
    };
    if (!out->space) {
        return false;
    }
    struct pick *pick = ARRAY_PUSH(out->picks, out->pick_count);
    pick->choices = space_config_new(out->space);
    if (!space_default(out->space, pick->choices, err)) {
        return false;
    }
    pick->config = space_config_json(out->space, pick->choices);
    return true;
}

bool query_fall_back(struct query *query, size_t shape, struct answer *out, struct error *err)
{
    if (err->kind != ERROR_NO_ANSWER) {
        return false;
    }
    query_note(query,
               xformat("using %s's default configuration: %s", query->kernel.name, err->message));
    answer_clear(out);
    return query_default(query, shape, out, err);
}

bool query_expect_one_shape(const struct query *query, struct error *err)
{
    return query_answer_count(query) == 1 ||
           error_input(err,
                       "macros hold one configuration, but there are %zu shapes: choose one "
                       "with --shape, or tune with \"winner\": \"shared\"",
                       query->shape_count);
}

char *answer_compiler_caveat(const struct answer *answer)
{
    return xformat("tuned with a different or old compiler, %s; it is now %s", answer->compiler,
                   answer->new_compiler);
}

void answer_caveats(const struct answer *answer, struct strings *out)
{
    if (answer->is_earlier) {
        strings_add(
            out,
            "tuned before the kernel changed, and verified again since; the result is from then");
    }
    if (answer->from_shape && !answer->is_earlier) {
        char *shape = shape_json_text(answer->from_shape);
        strings_add_owned(
            out,
            xformat("borrowed from the nearest tuned shape, %s, where the time was measured%s%s",
                    shape, answer->picks[0].audited ? "" : "; not verified on this one",
                    answer->space ? "" : ", nor checked for validity"));
        free(shape);
    }
    if (answer->origin) {
        strings_add_owned(out,
                          xformat("imported from %s results; not verified here", answer->origin));
    }
    if (answer->new_compiler) {
        strings_add_owned(out, answer_compiler_caveat(answer));
    }
    if (answer_is_verified(answer) && !answer->picks[0].audited) {
        strings_add(out,
                    answer->has_own_limits
                        ? "not audited: --cflags, `tune emit` and `tune build` audit it on its "
                          "device, as does `tune run` once the spec has this limit"
                        : "not audited: `tune run` on its device will audit it");
    }
    if (answer->may_lack_trials) {
        strings_add(out, "trials that were far behind the winner were cut off or left out, and one "
                         "of them may be better under this limit: `tune run` with any \"limits\" "
                         "in the spec measures them");
    }
}

void query_note_caveats(struct query *query, const struct answer *answer)
{
    struct strings caveats = {0};
    if (!answer->is_earlier) { // It has a note of its own.
        answer_caveats(answer, &caveats);
    }
    query_notes(query, "", &caveats);
    strings_clear(&caveats);
}
