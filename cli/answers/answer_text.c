#include "cli/answers/answer_text.h"

#include "base/json_writer.h"
#include "cli/terminal.h"
#include "results/lookup/macros.h"
#include "schema/records/cost.h"
#include "schema/records/shape.h"
#include "space/spec/compilers.h"

static void write_pick(struct text *out, const struct answer *answer, const struct pick *pick)
{
    text_format(out, "  %s", cost_text(pick->cost, answer->objective).text);
    if (pick->spread > 0) {
        text_format(out, " ±%.1f%%", 100 * pick->spread);
    }
    if (answer->flops > 0 && !answer->objective.name && pick->cost > 0) {
        text_format(out, "  %.1f GFLOP/s", answer->flops / pick->cost);
    }
    char *metrics = metrics_text(pick->metrics, answer->objective.name);
    if (*metrics &&
        (answer->has_own_limits || (answer->spec && spec_has_trade_offs(answer->spec)))) {
        text_format(out, "  %s", metrics);
    }
    free(metrics);
    char *line = answer_line(answer, pick);
    text_format(out, "  %s%s\n", line, pick->audited ? "" : "  (not audited)");
    free(line);
}

void answer_print(const struct answer *answer)
{
    struct text out = {0};
    char *shape = answer_shape_text(answer);
    text_format(&out, "%s%s%s on %s", answer->kernel, *shape ? " at " : "", shape, answer->device);
    free(shape);
    if (*answer->compiler) {
        text_format(&out, ", %s", answer->compiler);
    }
    text_add(&out, answer_is_shared(answer) ? ", weighted total" : "");
    text_format(&out, "%s%s%s\n", answer->from_shape ? ", nearest match" : "",
                answer->origin ? ", imported" : "",
                answer_is_verified(answer) ? "" : ", not verified");
    for (size_t i = 0; i < answer->pick_count; i++) {
        write_pick(&out, answer, &answer->picks[i]);
    }
    terminal_say(stdout, "%s", out.data);
    text_clear(&out);
}

static void write_provenance(struct text *out, const struct answer *answer, const struct pick *pick)
{
    json_put_text(out, "kernel", answer->kernel);
    char *shape = shape_json(&answer->shape);
    json_put_raw(out, "shape", shape);
    free(shape);
    if (answer_is_shared(answer)) {
        json_put_integer(out, "shared_shapes", (int64_t)answer->spec->shape_count);
    }
    if (answer->from_shape) {
        json_put_raw(out, "from_shape", answer->from_shape);
    }
    json_put_text(out, "device", answer->device);
    char *compiler =
        compilers_version_of(answer->task_compiler, answer->spec, answer->space, pick->choices);
    json_put_text(out, "compiler", compiler);
    free(compiler);
    if (answer->new_compiler) {
        json_put_text(out, "new_compiler", answer->new_compiler);
    }
    if (answer->origin) {
        json_put_text(out, "imported", answer->origin);
    } else {
        json_put_text(out, "version", answer->version);
    }
    json_put_bool(out, "verified", answer_is_verified(answer));
}

void answer_print_json(const struct answer *answer)
{
    for (size_t i = 0; i < answer->pick_count; i++) {
        const struct pick *pick = &answer->picks[i];
        struct text out = {0};
        json_open(&out, NULL, '{');
        json_put_text(&out, "match", answer->from_shape ? "nearest" : "exact");
        json_put_raw(&out, "config", pick->config);
        json_put_number(&out, answer->objective.name ? "value" : "time_ns",
                        objective_value(answer->objective, pick->cost));
        if (answer->objective.name) {
            json_put_text(&out, "objective", answer->objective.name);
        }
        json_put_raw(&out, "metrics", pick->metrics ? pick->metrics : "{}");
        write_provenance(&out, answer, pick);
        json_put_bool(&out, "audited", pick->audited);
        struct strings assumptions = strings_of_lines(pick->assumptions);
        json_put_strings(&out, "assumptions", &assumptions);
        strings_clear(&assumptions);
        printf("%s}\n", out.data);
        text_clear(&out);
    }
}
