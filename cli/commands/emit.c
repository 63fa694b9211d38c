#include "cli/answers/answer_text.h"
#include "cli/answers/build_flags.h"
#include "cli/answers/generated.h"
#include "cli/answers/header.h"
#include "cli/command.h"
#include "cli/dispatch/processor.h"
#include "daemon/toolchains/toolchain.h"

static bool check_options(const struct inquiry *inquiry, struct error *err)
{
    const struct arguments *args = inquiry->args;
    if (arguments_has(args, "depfile") && !arguments_has(args, "output")) {
        return error_input(err, "--depfile needs --output");
    }
    static const char *const need_spec[] = {"or-default", "flags", "link-flags"};
    for (size_t i = 0; !inquiry->kernel.spec && i < COUNT_OF(need_spec); i++) {
        if (arguments_has(args, need_spec[i])) {
            return error_input(err, "--%s needs a spec, and there is no file '%s'", need_spec[i],
                               inquiry->kernel.name);
        }
    }
    return inquiry_expect_one_shape(inquiry, err);
}

static bool read_device(void *context, const struct task_record *task)
{
    struct error ignored;
    return !device_from_json(context, task->device_json, &ignored);
}

// With --device, "native" means that device's features, or none if it was never tuned.
static bool fit_to_device(const struct inquiry *inquiry, const struct answer *answer,
                          struct strings *flags, struct error *err)
{
    struct device device = {0};
    const struct task_filter filter = {.kernel = answer->kernel, .device = answer->device};
    bool ok =
        !answer->device || store_each_task(inquiry->store, &filter, read_device, &device, err);
    const struct device unknown = {.model = "", .abi = "", .features = ""};
    flags_spell_out_native(flags, device.abi ? &device : &unknown);
    device_clear(&device);
    return ok;
}

static bool
write_flags(const struct inquiry *inquiry, const struct answer *answer, const char *option,
            void (*select)(const struct spec *, const struct strings *, struct strings *),
            struct error *err)
{
    const char *path = arguments_text(inquiry->args, option, NULL);
    if (!path) {
        return true;
    }
    struct strings all = {0};
    struct strings selected = {0};
    toolchain_flags(answer->spec, answer->space, &answer->shape, answer->picks[0].choices, &all);
    bool ok = !arguments_has(inquiry->args, "device") || fit_to_device(inquiry, answer, &all, err);
    select(answer->spec, &all, &selected);
    ok = ok && generated_write_flags(path, &selected, err);
    strings_clear(&selected);
    strings_clear(&all);
    return ok;
}

static bool emit(const struct inquiry *inquiry, const struct answer *answer, struct error *err)
{
    const char *output = arguments_text(inquiry->args, "output", NULL);
    const char *depfile = arguments_text(inquiry->args, "depfile", NULL);
    struct strings flags = {0};
    struct text header = {0};
    bool ok = inquiry_knob_flags(inquiry, answer, &answer->picks[0], &flags, err) &&
              header_write(&header, answer, &flags, err) &&
              write_flags(inquiry, answer, "flags", build_flags_to_compile, err) &&
              write_flags(inquiry, answer, "link-flags", build_flags_to_link, err);
    if (ok && flags.count > 0 && !arguments_has(inquiry->args, "flags")) {
        fputs("note: knobs also choose compiler flags, which tune best --cflags prints\n", stderr);
    }
    if (ok && output) {
        ok = generated_write(output, &header, err) &&
             (!depfile || generated_write_depfile(depfile, output, inquiry, err));
    } else if (ok) {
        fputs(header.data, stdout);
    }
    text_clear(&header);
    strings_clear(&flags);
    return ok;
}

static bool find(struct inquiry *inquiry, struct answer *answer, struct error *err)
{
    if (inquiry_open(inquiry, err) && inquiry_find(inquiry, 0, 1, answer, err)) {
        answer_warn(answer);
        return true;
    }
    return arguments_has(inquiry->args, "or-default") && inquiry_fall_back(inquiry, 0, answer, err);
}

static bool run(const struct arguments *args, struct error *err)
{
    struct inquiry inquiry;
    struct answer answer = {0};
    bool ok = inquiry_read(&inquiry, args, true, err) && check_options(&inquiry, err) &&
              find(&inquiry, &answer, err) && emit(&inquiry, &answer, err);
    answer_clear(&answer);
    inquiry_clear(&inquiry);
    return ok;
}

static const struct option options[] = {
    {"output", OPTION_TEXT, "FILE", "write the header here, unless it is unchanged"},
    {"depfile", OPTION_TEXT, "FILE", "also write what the header depends on, for Make or Ninja"},
    {"flags", OPTION_TEXT, "FILE", "also write the flags that it was measured with, for cc @FILE"},
    {"link-flags", OPTION_TEXT, "FILE", "the same for the libraries that it needs"},
    {"or-default", OPTION_FLAG, NULL, "with no result, use the spec's default and say so"},
    OPTION_DB,
    OPTION_JOIN,
    OPTION_SHAPE,
    OPTION_LOOKUP_DEVICE,
    OPTION_EXACT,
    OPTION_NEAREST,
    {0},
};

const struct command command_emit = {
    .name = "emit",
    .group = GROUP_RESULTS,
    .usage =
        {
            .operands = "SPEC|NAME",
            .min_operands = 1,
            .max_operands = 1,
            .summary = "Write the best configuration as a header of macros.",
            .details = "Equal stores give equal bytes. With no result, the exit status is 3 and\n"
                       "nothing is written, unless --or-default is given.",
            .example = "tune emit sgemm.json --output tuned.h && cc -include tuned.h -c sgemm.c",
            .options = options,
        },
    .run = run,
};
