#include "cli/answers/header.h"

#include "cli/answers/answer_text.h"
#include "cli/answers/assumptions.h"
#include "cli/answers/generated.h"
#include "results/lookup/macros.h"
#include "schema/records/cost.h"

static void write_measurement(struct text *out, const struct answer *answer)
{
    generated_add_fact(out, "device", answer->device);
    generated_add_fact(out, "compiler", answer->compiler);
    generated_add_fact(out, "result", cost_text(answer->picks[0].cost, answer->objective).text);
    struct strings caveats = {0};
    answer_caveats(answer, &caveats);
    generated_add_facts(out, "note", &caveats);
    strings_clear(&caveats);
}

static void write_provenance(struct text *out, const struct answer *answer,
                             const struct strings *flags)
{
    char *shape = shape_text(&answer->shape);
    char *flag_line = strings_command_line(flags);
    text_add(out, "/* " GENERATED_MARK "\n");
    generated_add_fact(out, "kernel", answer->kernel);
    generated_add_fact(out, "version", answer->version);
    generated_add_fact(out, "shape", shape);
    generated_add_fact(out, "flags", flag_line);
    if (answer->device) {
        write_measurement(out, answer);
    } else {
        generated_add_fact(out, "note", "not tuned: this is the spec's default configuration");
    }
    struct strings assumptions = {0};
    assumptions_of_answer(answer, &answer->picks[0], false, &assumptions);
    generated_add_facts(out, "assumes", &assumptions);
    strings_clear(&assumptions);
    text_add(out, "*/\n");
    free(flag_line);
    free(shape);
}

bool header_write(struct text *out, const struct answer *answer, const struct strings *flags,
                  struct error *err)
{
    struct strings macros = {0};
    bool ok = answer_macros(answer, &answer->picks[0], &macros, err);
    write_provenance(out, answer, flags);
    for (size_t i = 0; ok && i < macros.count; i++) {
        const char *macro = macros.items[i];
        int name_length = (int)strcspn(macro, "=");
        const char *value = macro + name_length + 1;
        text_format(out, "#define %.*s%s%s\n", name_length, macro, *value ? " " : "", value);
    }
    strings_clear(&macros);
    return ok;
}
