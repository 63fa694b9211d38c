#include "cli/inquiry.h"

#include <errno.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/source.h"
#include "daemon/toolchains/toolchain.h"
#include "schema/formats/spec_file.h"

// A built program often lies beside the store, under its kernel's name.
static bool names_spec(const char *operand)
{
    struct text start = {0};
    struct error ignored;
    bool is_text = file_exists(operand) && file_read(operand, 1 << 24, &start, &ignored) &&
                   !text_starts_with(start.data, "\177ELF");
    text_clear(&start);
    return is_text;
}

bool kernel_operand_read(struct kernel_operand *out, const char *operand, struct error *err)
{
    *out = (struct kernel_operand){.name = operand};
    if (!strcasestr(operand, ".json") && !names_spec(operand)) {
        return true;
    }
    out->spec = spec_load(operand, err);
    if (!out->spec || !spec_manifest(out->spec, &out->manifest, err)) {
        return false;
    }
    out->name = out->spec->name;
    out->version = digest_hex(&out->manifest.version);
    return true;
}

void kernel_operand_clear(struct kernel_operand *kernel)
{
    spec_manifest_clear(&kernel->manifest);
    spec_free(kernel->spec);
}

struct lookup_subject kernel_operand_subject(const struct kernel_operand *kernel,
                                             const char *device)
{
    struct lookup_subject subject = {.kernel = kernel->name, .device = device};
    if (kernel->spec) {
        subject.spec = kernel->spec;
        subject.version = kernel->version.text;
        subject.backend = toolchain_backend(kernel->spec);
        subject.identify_compiler = compiler_identify;
    }
    return subject;
}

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
    return arguments_exclude(args, "exact", "nearest", err) &&
           kernel_operand_read(&out->kernel, args->operands.items[0], err) && read_shapes(out, err);
}

void inquiry_clear(struct inquiry *inquiry)
{
    lookup_free(inquiry->lookup);
    store_close(inquiry->store);
    spec_shapes_free(inquiry->shapes, inquiry->shape_count);
    kernel_operand_clear(&inquiry->kernel);
}

// `shape` is null for all that were asked for.
static void suggest_run(const struct inquiry *inquiry, const struct shape *shape, struct error *err)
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
    inquiry->store = source_open(args, (char *const *)&subject.kernel, 1, err);
    bool ok = inquiry->store && (inquiry->lookup = lookup_new(inquiry->store, &subject, err));
    for (size_t i = 0; ok && !subject.spec && i < inquiry->shape_count; i++) {
        ok = lookup_complete_shape(inquiry->lookup, &inquiry->shapes[i].shape, err);
    }
    if (!ok && (err->kind == ERROR_NO_ANSWER || inquiry_lacks_store(inquiry))) {
        suggest_run(inquiry, NULL, err);
    }
    return ok;
}

bool inquiry_lacks_store(const struct inquiry *inquiry)
{
    return !arguments_has(inquiry->args, "join") && access(source_path(inquiry->args), F_OK) != 0 &&
           errno == ENOENT;
}

bool inquiry_find(struct inquiry *inquiry, size_t shape, size_t top, struct answer *out,
                  struct error *err)
{
    const struct shape *asked = &inquiry->shapes[shape].shape;
    bool ok = lookup_find(inquiry->lookup, asked, inquiry->reach, top, out, err);
    if (!ok && err->kind == ERROR_NO_ANSWER) {
        suggest_run(inquiry, asked, err);
    }
    return ok;
}

bool inquiry_expect_one_shape(const struct inquiry *inquiry, struct error *err)
{
    return inquiry->shape_count == 1 ||
           error_input(err, "macros hold one configuration, but there are %zu shapes: choose one "
                       "with --shape", inquiry->shape_count);
}
