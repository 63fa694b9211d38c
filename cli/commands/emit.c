#include "base/machine/cpu.h"
#include "cli/answers/assumptions.h"
#include "cli/answers/build_flags.h"
#include "cli/answers/generated.h"
#include "cli/answers/header.h"
#include "cli/answers/output_check.h"
#include "cli/command.h"
#include "cli/dispatch/object.h"
#include "toolchain/toolchain.h"

static const char *path_of(const struct lookup_request *lookup_request, const char *option)
{
    return arguments_text(lookup_request->args, option, NULL);
}

static bool check_options(const struct lookup_request *lookup_request, struct error *err)
{
    const struct arguments *args = lookup_request->args;
    const char *object = path_of(lookup_request, "object");
    if (arguments_has(args, "depfile") && !arguments_has(args, "output") && !object) {
        return error_input(err, "--depfile needs --output or --object");
    }
    if (arguments_has(args, "target") && !arguments_has(args, "device")) {
        return error_input(err, "a cross build must name its device: give --device KIND");
    }
    static const char *const need_spec[] = {"or-default", "flags", "link-flags", "object"};
    for (size_t i = 0; !lookup_request->kernel.spec && i < COUNT_OF(need_spec); i++) {
        if (arguments_has(args, need_spec[i])) {
            return error_input(err, "--%s needs a spec, and there is no file '%s'", need_spec[i],
                               lookup_request->kernel.name);
        }
    }
    return arguments_exclude(args, "strict", "or-default", err) &&
           lookup_request_expect_one_shape(lookup_request, err) &&
           (!object || object_check(lookup_request->kernel.spec, object, err));
}

static bool check_outputs(const struct lookup_request *lookup_request, struct error *err)
{
    return output_check(path_of(lookup_request, "output"), OUTPUT_SOURCE, err) &&
           output_check(path_of(lookup_request, "object"), OUTPUT_OBJECT, err) &&
           output_check(path_of(lookup_request, "flags"), OUTPUT_FLAGS, err) &&
           output_check(path_of(lookup_request, "link-flags"), OUTPUT_FLAGS, err) &&
           output_check(path_of(lookup_request, "depfile"), OUTPUT_DEPFILE, err);
}

// With --device, "native" means that device's features, or none if it was never tuned.
static bool choose_device(const struct handover *handover, const struct answer *answer,
                          struct device *out, struct error *err)
{
    const struct arguments *args = handover->lookup_request.args;
    bool ok = true;
    if (arguments_has(args, "device")) {
        ok = handover_device(handover, answer, out, err);
    } else {
        device_probe_cpu(out);
    }
    if (!out->abi) {
        *out = device_copy(&(struct device){
            .backend = "cpu", .model = "", .abi = (char *)cpu_abi(), .features = ""});
    }
    if (arguments_has(args, "target")) {
        xstrset(&out->abi, arguments_text(args, "target", NULL));
    }
    return ok;
}

static bool write_flags(const struct lookup_request *lookup_request, const struct answer *answer,
                        const struct device *device, struct error *err)
{
    const char *compile_path = path_of(lookup_request, "flags");
    const char *link_path = path_of(lookup_request, "link-flags");
    if (!compile_path && !link_path) {
        return true;
    }
    struct strings all = {0};
    struct strings to_compile = {0};
    struct strings to_link = {0};
    toolchain_flags(answer->spec, answer->space, &answer->shape, answer->picks[0].choices, &all);
    if (arguments_has(lookup_request->args, "device")) {
        flags_spell_out_native(&all, device);
    }
    build_flags_to_compile(answer->spec, &all, device->abi, &to_compile);
    build_flags_to_link(answer->spec, &all, &to_link);
    bool ok = (!compile_path || generated_write_flags(compile_path, &to_compile, err)) &&
              (!link_path || generated_write_flags(link_path, &to_link, err));
    strings_clear(&to_link);
    strings_clear(&to_compile);
    strings_clear(&all);
    return ok;
}

static bool write_header(struct lookup_request *lookup_request, const struct answer *answer,
                         struct error *err)
{
    const char *output = path_of(lookup_request, "output");
    bool has_object = arguments_has(lookup_request->args, "object");
    struct strings flags = {0};
    struct text header = {0};
    bool ok = lookup_request_knob_flags(lookup_request, answer, &answer->picks[0], &flags, err) &&
              header_write(&header, answer, &flags, err);
    if (ok && flags.count > 0 && !arguments_has(lookup_request->args, "flags") && !has_object) {
        lookup_request_note(lookup_request,
                            xstrdup("knobs also choose compiler flags, which --flags writes"));
    }
    if (ok && output) {
        ok = generated_write(output, &header, err);
    } else if (ok && !has_object) {
        fputs(header.data, stdout);
    }
    text_clear(&header);
    strings_clear(&flags);
    return ok;
}

static bool emit(struct handover *handover, const struct answer *answer, struct error *err)
{
    struct lookup_request *lookup_request = &handover->lookup_request;
    const char *object = path_of(lookup_request, "object");
    const char *depfile = path_of(lookup_request, "depfile");
    struct strings assumptions = {0};
    assumptions_of_answer(answer, &answer->picks[0], object != NULL, &assumptions);
    assumptions_state(lookup_request, &assumptions);
    strings_clear(&assumptions);
    struct device device;
    bool ok = choose_device(handover, answer, &device, err) &&
              write_header(lookup_request, answer, err) &&
              write_flags(lookup_request, answer, &device, err) &&
              (!object || object_write(handover, answer, &device, object, err)) &&
              (!depfile ||
               generated_write_depfile(depfile, object ? object : path_of(lookup_request, "output"),
                                       lookup_request, err));
    device_clear(&device);
    return ok;
}

static bool find(struct handover *handover, struct answer *answer, struct error *err)
{
    struct lookup_request *lookup_request = &handover->lookup_request;
    return (lookup_request_open(lookup_request, err) &&
            handover_answer(handover, 1, answer, err)) ||
           (arguments_has(lookup_request->args, "or-default") &&
            lookup_request_fall_back(lookup_request, 0, answer, err));
}

static bool run(const struct arguments *args, struct error *err)
{
    struct handover handover;
    struct answer answer = {0};
    bool ok = handover_read(&handover, args, err) && check_options(&handover.lookup_request, err) &&
              check_outputs(&handover.lookup_request, err) && find(&handover, &answer, err) &&
              emit(&handover, &answer, err);
    answer_clear(&answer);
    handover_clear(&handover);
    return ok;
}

static const struct option options[] = {
    {"output", OPTION_TEXT, "FILE", "write the header here, unless it is unchanged"},
    {"object", OPTION_TEXT, "FILE", "compile the kernel into this object, as it was measured"},
    {"depfile", OPTION_TEXT, "FILE", "also write what that depends on, for Make or Ninja"},
    {"flags", OPTION_TEXT, "FILE", "also write the flags that it was measured with, for cc @FILE"},
    {"link-flags", OPTION_TEXT, "FILE", "the same for the libraries that it needs"},
    {"or-default", OPTION_FLAG, NULL, "with no result, use the spec's default and say so"},
    {"compiler", OPTION_TEXT, "PROGRAM", "the one that builds it, if not the spec's"},
    {"strict", OPTION_FLAG, NULL, "refuse a result that another compiler verified"},
    {"target", OPTION_TEXT, "TRIPLET", "cross-compile the object"},
    {"sysroot", OPTION_TEXT, "DIR", "where that target's headers are"},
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
            .summary = "Write the best configuration as a header of macros, or an object.",
            .details = "Equal stores give equal bytes. With no result, the exit status is 3 and\n"
                       "nothing is written, unless --or-default is given.",
            .example = "tune emit sgemm.json --output tuned.h && cc -include tuned.h -c sgemm.c",
            .options = options,
        },
    .run = run,
};
