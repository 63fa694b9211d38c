#include "cli/result_json.h"

#include "base/json.h"

static void print_text(FILE *out, const char *before, const char *string)
{
    struct text quoted = {0};
    json_write_string(&quoted, string);
    fprintf(out, "%s%s", before, quoted.data);
    text_clear(&quoted);
}

struct result_json result_json_begin(FILE *out, const char *kernel, const char *device,
                                     const char *shape, const char *best_config, double best_ns)
{
    print_text(out, "{\"kernel\":", kernel);
    print_text(out, ",\"device\":", device);
    fprintf(out, ",\"shape\":%s,\"best\":", shape);
    if (best_config) {
        fprintf(out, "{\"config\":%s,\"time_ns\":%s}", best_config, number_text(best_ns).text);
    } else {
        fputs("null", out);
    }
    fputs(",\"trials\":[", out);
    return (struct result_json){.out = out};
}

void result_json_trial(struct result_json *result, const char *config,
                       const struct outcome *outcome)
{
    fprintf(result->out, "%s{\"config\":%s,\"status\":\"%s\"", result->trials++ ? "," : "", config,
            outcome_status_name(outcome->status));
    if (outcome_has_time(outcome->status)) {
        fprintf(result->out, ",\"time_ns\":%s", number_text(outcome->time_ns).text);
    }
    if (outcome->message) {
        print_text(result->out, ",\"message\":", outcome->message);
    }
    fputc('}', result->out);
}

void result_json_end(struct result_json *result, const char *stop_reason)
{
    print_text(result->out, "],\"stopped\":", stop_reason);
    fputs("}\n", result->out);
}
