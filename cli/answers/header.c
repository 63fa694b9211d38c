#include "cli/answers/header.h"

#include <ctype.h>

#include "cli/answers/answer_text.h"
#include "cli/answers/generated.h"
#include "cli/cost.h"
#include "schema/lookup/macros.h"

// Replaces whatever could end the comment, open another or join two lines.
static void write_fact(struct text *out, const char *label, const char *fact)
{
    if (!fact || !*fact) {
        return;
    }
    text_format(out, "   %-9s", label);
    for (const char *at = fact; *at; at++) {
        bool unsafe = iscntrl((unsigned char)*at) || strchr("*\\?", *at);
        text_add_bytes(out, unsafe ? "_" : at, 1);
    }
    text_add(out, "\n");
}

static void write_measurement(struct text *out, const struct answer *answer)
{
    write_fact(out, "device", answer->device);
    write_fact(out, "compiler", answer->compiler);
    write_fact(out, "result",
               cost_text(answer->picks[0].time_ns, answer->objective, answer->maximize).text);
    struct strings caveats = {0};
    answer_caveats(answer, &caveats);
    for (size_t i = 0; i < caveats.count; i++) {
        write_fact(out, "note", caveats.items[i]);
    }
    strings_clear(&caveats);
}

static void write_provenance(struct text *out, const struct answer *answer,
                             const struct strings *flags)
{
    char *shape = shape_text(&answer->shape);
    char *flag_line = strings_command_line(flags);
    text_add(out, "/* " GENERATED_MARK "\n");
    write_fact(out, "kernel", answer->kernel);
    write_fact(out, "version", answer->version);
    write_fact(out, "shape", shape);
    write_fact(out, "flags", flag_line);
    if (answer->device) {
        write_measurement(out, answer);
    } else {
        write_fact(out, "note", "not tuned: this is the spec's default configuration");
    }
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
