#include "cli/answers/inquiry.h"

#include "cli/answers/build_flags.h"
#include "cli/stores/source.h"
#include "cli/terminal.h"
#include "toolchain/toolchain.h"

static bool read_shapes(struct inquiry *inquiry, struct error *err)
{
    const struct strings *texts = arguments_list(inquiry->args, "shape");
    if (inquiry->kernel.spec) {
        return spec_choose_shapes(inquiry->kernel.spec, texts, &inquiry->shapes,
                                  &inquiry->shape_count, err);
    }
    inquiry->shape_count = texts->count ? texts->count : 1;
    inquiry->shapes = xcalloc(inquiry->shape_count, sizeof *inquiry->shapes);
    for (size_t i = 0; i < texts->count; i++) {
        if (!shape_parse(&inquiry->shapes[i].shape, texts->items[i], err)) {
            return false;
        }
    }
    return true;
}

bool inquiry_read(struct inquiry *out, const struct arguments *args, bool feeds_build,
                  struct error *err)
{
    *out = (struct inquiry){.args = args, .reach = LOOKUP_NEAREST};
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

void inquiry_clear(struct inquiry *inquiry)
{
    lookup_free(inquiry->lookup);
    store_close(inquiry->store);
    spec_shapes_free(inquiry->shapes, inquiry->shape_count);
    kernel_operand_clear(&inquiry->kernel);
    map_clear(&inquiry->notes, NULL);
}

void inquiry_note(struct inquiry *inquiry, char *note)
{
    bool is_new;
    map_put(&inquiry->notes, note, strlen(note), &is_new);
    if (is_new) {
        terminal_say(stderr, "note: %s\n", note);
    }
    free(note);
}

void inquiry_notes(struct inquiry *inquiry, const char *lead, const struct strings *notes)
{
    for (size_t i = 0; i < notes->count; i++) {
        inquiry_note(inquiry, xformat("%s%s", lead, notes->items[i]));
    }
}

void inquiry_suggest_run(const struct inquiry *inquiry, const struct shape *shape,
                         struct error *err)
{
    struct text command = {0};
    text_add_shell_word(&command, inquiry->kernel.spec ? inquiry->args->operands.items[0] : "SPEC");
    for (size_t i = 0; i < inquiry->shape_count; i++) {
        const struct shape *asked = &inquiry->shapes[i].shape;
        if (asked->count && (shape ? shape == asked : arguments_has(inquiry->args, "shape"))) {
            char *text = shape_text(asked);
            text_format(&command, " --shape %s", text);
            free(text);
        }
    }
    char *source = source_option(inquiry->args);
    error_append(err, "\nTo tune it%s: tune run %s%s",
                 arguments_has(inquiry->args, "device") ? ", with a worker on that device" : "",
                 command.data, source);
    free(source);
    text_clear(&command);
}

bool inquiry_open(struct inquiry *inquiry, struct error *err)
{
    const struct arguments *args = inquiry->args;
    const struct lookup_subject subject =
        kernel_operand_subject(&inquiry->kernel, arguments_text(args, "device", NULL));
    if (!inquiry->store) {
        inquiry->store = source_open_for_lookup(args, (char *const *)&subject.kernel, 1, err);
    }
    lookup_free(inquiry->lookup);
    inquiry->lookup = NULL;
    bool ok = inquiry->store && (inquiry->lookup = lookup_new(inquiry->store, &subject, err));
    for (size_t i = 0; ok && !subject.spec && i < inquiry->shape_count; i++) {
        ok = lookup_complete_shape(inquiry->lookup, &inquiry->shapes[i].shape, err);
    }
    if (!ok && err->kind == ERROR_NO_ANSWER) {
        inquiry_suggest_run(inquiry, NULL, err);
    }
    return ok;
}

bool inquiry_find(struct inquiry *inquiry, size_t shape, size_t top, struct answer *out,
                  struct error *err)
{
    const struct shape *asked = &inquiry->shapes[shape].shape;
    bool ok = lookup_find(inquiry->lookup, asked, inquiry->reach, top, out, err);
    if (!ok && err->kind == ERROR_NO_ANSWER) {
        inquiry_suggest_run(inquiry, asked, err);
    }
    return ok;
}

bool inquiry_fall_back(struct inquiry *inquiry, size_t shape, struct answer *out, struct error *err)
{
    if (err->kind != ERROR_NO_ANSWER) {
        return false;
    }
    const struct kernel_operand *kernel = &inquiry->kernel;
    inquiry_note(inquiry,
                 xformat("using %s's default configuration: %s", kernel->name, err->message));
    answer_clear(out);
    *out = (struct answer){
        .shape = shape_copy(&inquiry->shapes[shape].shape),
        .space = spec_space(kernel->spec, &inquiry->shapes[shape].shape, err),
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

bool inquiry_expect_one_shape(const struct inquiry *inquiry, struct error *err)
{
    return inquiry->shape_count == 1 ||
           error_input(err,
                       "macros hold one configuration, but there are %zu shapes: choose one "
                       "with --shape",
                       inquiry->shape_count);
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

bool inquiry_knob_flags(const struct inquiry *inquiry, const struct answer *answer,
                        const struct pick *pick, struct strings *out, struct error *err)
{
    if (!has_knob_flags(answer->spec)) {
        return true;
    }
    if (!inquiry->kernel.spec) {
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
