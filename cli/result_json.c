#include "cli/result_json.h"

#include "schema/records/cost.h"

static void print_text(FILE *out, const char *before, const char *string)
{
    struct text quoted = {0};
    json_write_string(&quoted, string);
    fprintf(out, "%s%s", before, quoted.data);
    text_clear(&quoted);
}

void result_json_begin(const struct result_json *result, const char *kernel, const char *device,
                       const char *shape, const char *best_config, double best_cost)
{
    FILE *out = result->out;
    print_text(out, "{\"kernel\":", kernel);
    print_text(out, ",\"device\":", device);
    if (result->objective.name) {
        print_text(out, ",\"objective\":", result->objective.name);
        print_text(out, ",\"goal\":", result->objective.maximize ? "maximize" : "minimize");
    }
    fprintf(out, ",\"shape\":%s,\"best\":", shape);
    if (best_config) {
        fprintf(out, "{\"config\":%s,%s", best_config,
                cost_member(best_cost, result->objective).text);
        if (result->assumptions) {
            fprintf(out, ",\"audited\":true,\"assumptions\":%s", result->assumptions);
        }
        fputc('}', out);
    } else {
        fputs("null", out);
    }
    fputs(",\"trials\":[", out);
}

void result_json_trial(struct result_json *result, const char *config,
                       const struct outcome *outcome)
{
    fprintf(result->out, "%s{\"config\":%s,\"status\":\"%s\"", result->trials++ ? "," : "", config,
            outcome_status_name(outcome->status));
    if (outcome_has_time(outcome->status)) {
        fprintf(result->out, ",%s",
                cost_member(outcome_cost(outcome, result->objective), result->objective).text);
    }
    if (outcome->message) {
        print_text(result->out, ",\"message\":", outcome->message);
    }
    fputc('}', result->out);
}

void result_json_end(struct result_json *result, const char *stop_reason)
{
    print_text(result->out, "],\"stopped\":", stop_reason);
    if (result->rejected) {
        fprintf(result->out, ",\"rejected\":%s", result->rejected);
    }
    fputs("}\n", result->out);
}
