#include "cli/answers/lookup_request.h"

#include "cli/answers/build_flags.h"
#include "cli/stores/source.h"
#include "cli/terminal.h"
#include "toolchain/toolchain.h"

static bool read_shapes(struct lookup_request *lookup_request, struct error *err)
{
    const struct strings *texts = arguments_list(lookup_request->args, "shape");
    if (lookup_request->kernel.spec) {
        return spec_choose_shapes(lookup_request->kernel.spec, texts, &lookup_request->shapes,
                                  &lookup_request->shape_count, err);
    }
    lookup_request->shape_count = texts->count ? texts->count : 1;
    lookup_request->shapes = xcalloc(lookup_request->shape_count, sizeof *lookup_request->shapes);
    for (size_t i = 0; i < texts->count; i++) {
        if (!shape_parse(&lookup_request->shapes[i].shape, texts->items[i], err)) {
            return false;
        }
    }
    return true;
}

bool lookup_request_read(struct lookup_request *out, const struct arguments *args, bool feeds_build,
                         struct error *err)
{
    *out = (struct lookup_request){.args = args, .reach = LOOKUP_NEAREST};
    if (arguments_has(args, "exact")) {
        out->reach = LOOKUP_EXACT;
    } else if (feeds_build && !arguments_has(args, "nearest")) {
        out->reach = LOOKUP_SAME_SHAPE;
    }
    bool ok = arguments_exclude(args, "exact", "nearest", err) &&
              kernel_operand_read(&out->kernel, args->operands.items[0], err) &&
              read_shapes(out, err);
    out->asked_count = out->shape_count;
    return ok;
}

void lookup_request_clear(struct lookup_request *lookup_request)
{
    lookup_free(lookup_request->lookup);
    store_close(lookup_request->store);
    spec_shapes_free(lookup_request->shapes, lookup_request->shape_count);
    kernel_operand_clear(&lookup_request->kernel);
    map_clear(&lookup_request->notes, NULL);
}

void lookup_request_note(struct lookup_request *lookup_request, char *note)
{
    bool is_new;
    map_put(&lookup_request->notes, note, strlen(note), &is_new);
    if (is_new) {
        terminal_say(stderr, "note: %s\n", note);
    }
    free(note);
}

void lookup_request_notes(struct lookup_request *lookup_request, const char *lead,
                          const struct strings *notes)
{
    for (size_t i = 0; i < notes->count; i++) {
        lookup_request_note(lookup_request, xformat("%s%s", lead, notes->items[i]));
    }
}

void lookup_request_suggest_run(const struct lookup_request *lookup_request,
                                const struct shape *shape, struct error *err)
{
    struct text command = {0};
    text_add_shell_word(
        &command, lookup_request->kernel.spec ? lookup_request->args->operands.items[0] : "SPEC");
    for (size_t i = 0; i < lookup_request->shape_count; i++) {
        const struct shape *asked = &lookup_request->shapes[i].shape;
        if (asked->count &&
            (shape ? shape == asked : arguments_has(lookup_request->args, "shape"))) {
            char *text = shape_text(asked);
            text_format(&command, " --shape %s", text);
            free(text);
        }
    }
    char *source = source_option(lookup_request->args);
    error_append(err, "\nTo tune it%s: tune run %s%s",
                 arguments_has(lookup_request->args, "device") ? ", with a worker on that device"
                                                               : "",
                 command.data, source);
    free(source);
    text_clear(&command);
}

bool lookup_request_open(struct lookup_request *lookup_request, struct error *err)
{
    const struct arguments *args = lookup_request->args;
    const struct lookup_subject subject =
        kernel_operand_subject(&lookup_request->kernel, arguments_text(args, "device", NULL));
    if (!lookup_request->store) {
        lookup_request->store =
            source_open_for_lookup(args, (char *const *)&subject.kernel, 1, err);
    }
    lookup_free(lookup_request->lookup);
    lookup_request->lookup = NULL;
    bool ok = lookup_request->store &&
              (lookup_request->lookup = lookup_new(lookup_request->store, &subject, err));
    for (size_t i = 0; ok && !subject.spec && i < lookup_request->shape_count; i++) {
        ok = lookup_complete_shape(lookup_request->lookup, &lookup_request->shapes[i].shape, err);
    }
    if (!ok && err->kind == ERROR_NO_ANSWER) {
        lookup_request_suggest_run(lookup_request, NULL, err);
    }
    return ok;
}

bool lookup_request_find(struct lookup_request *lookup_request, size_t shape, size_t top,
                         struct answer *out, struct error *err)
{
    const struct shape *asked = &lookup_request->shapes[shape].shape;
    bool ok = lookup_find(lookup_request->lookup, asked, lookup_request->reach, top, out, err);
    if (!ok && err->kind == ERROR_NO_ANSWER) {
        lookup_request_suggest_run(lookup_request, asked, err);
    }
    return ok;
}

bool lookup_request_fall_back(struct lookup_request *lookup_request, size_t shape,
                              struct answer *out, struct error *err)
{
    if (err->kind != ERROR_NO_ANSWER) {
        return false;
    }
    const struct kernel_operand *kernel = &lookup_request->kernel;
    lookup_request_note(lookup_request, xformat("using %s's default configuration: %s",
                                                kernel->name, err->message));
    answer_clear(out);
    *out = (struct answer){
        .shape = shape_copy(&lookup_request->shapes[shape].shape),
        .space = spec_space(kernel->spec, &lookup_request->shapes[shape].shape, err),
        .kernel = kernel->name,
        .version = kernel->version.text,
        .spec = kernel->spec,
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

bool lookup_request_expect_one_shape(const struct lookup_request *lookup_request, struct error *err)
{
    return lookup_request->shape_count == 1 ||
           error_input(err,
                       "macros hold one configuration, but there are %zu shapes: choose one "
                       "with --shape",
                       lookup_request->shape_count);
}

static bool has_knob_flags(const struct spec *spec)
{
    for (size_t i = 0; spec && i < spec->flags.count; i++) {
        if (strchr(spec->flags.items[i], '{')) {
            return true;
        }
    }
    return false;
}

bool lookup_request_knob_flags(const struct lookup_request *lookup_request,
                               const struct answer *answer, const struct pick *pick,
                               struct strings *out, struct error *err)
{
    if (!has_knob_flags(answer->spec)) {
        return true;
    }
    if (!lookup_request->kernel.spec) {
        return error_input(err,
                           "knobs choose some of %s's compiler flags: give its spec, not its name",
                           answer->kernel);
    }
    struct strings flags = {0};
    toolchain_chosen_flags(answer->spec, answer->space, &answer->shape, pick->choices, &flags);
    build_flags_resolve_paths(answer->spec, &flags, out);
    strings_clear(&flags);
    return true;
}
