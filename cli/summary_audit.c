#include "cli/summary_audit.h"

#include "cli/terminal.h"
#include "schema/records/cost.h"

static const double LEAST_GAIN = 1.01; // A smaller one is noise.

void rejected_trial_offer(struct rejected_trial *quickest, const struct trial_record *trial,
                          const char *terms)
{
    const struct outcome *outcome = &trial->outcome;
    if (outcome->status == OUTCOME_WRONG && trial->audit && strcmp(trial->audit, terms) == 0 &&
        outcome->sample_count > 0 &&
        (!quickest->config || outcome->samples[0] < quickest->time_ns)) {
        xstrset(&quickest->config, trial->config);
        xstrset(&quickest->message, outcome->message ? outcome->message : "");
        quickest->time_ns = outcome->samples[0];
    }
}

void rejected_trial_clear(struct rejected_trial *rejected)
{
    free(rejected->config);
    free(rejected->message);
    *rejected = (struct rejected_trial){0};
}

static void print_lines(const char *label, const char *text)
{
    struct strings lines = strings_of_lines(text);
    for (size_t i = 0; i < lines.count; i++) {
        terminal_say(stdout, "  %-9s %s\n", i == 0 ? label : "", lines.items[i]);
    }
    strings_clear(&lines);
}

static double gain_of(const struct rejected_trial *rejected, double winner_ns)
{
    return rejected->time_ns > 0 ? winner_ns / rejected->time_ns : 0;
}

void rejected_trial_print(const struct rejected_trial *rejected, const char *words,
                          double winner_ns)
{
    terminal_tint(stdout, TINT_BAD, "  %-9s", "rejected");
    terminal_say(stdout, " %s (%s) failed the audit:\n", words,
                 duration_text(rejected->time_ns).text);
    print_lines("", rejected->message);
    double gain = gain_of(rejected, winner_ns);
    if (gain >= LEAST_GAIN) {
        printf("  %-9s Allowing it would gain %.2fx over the winner\n", "", gain);
    } else if (gain > 0) {
        printf("  %-9s Allowing it would gain nothing over the winner\n", "");
    }
}

char *rejected_trial_json(const struct rejected_trial *rejected, double winner_ns)
{
    struct text json = {0};
    text_format(&json, "{\"config\":%s,%s,\"message\":", rejected->config,
                cost_member(rejected->time_ns, (struct objective){0}).text);
    json_write_string(&json, rejected->message);
    if (gain_of(rejected, winner_ns) > 0) {
        text_format(&json, ",\"gain\":%.4g", gain_of(rejected, winner_ns));
    }
    text_add(&json, "}");
    return text_take(&json);
}

void assumptions_print(const char *assumptions)
{
    print_lines("assumes", assumptions);
}

char *assumptions_json(const char *assumptions)
{
    struct strings lines = strings_of_lines(assumptions);
    struct text json = {0};
    text_add(&json, "[");
    for (size_t i = 0; i < lines.count; i++) {
        text_add(&json, i > 0 ? "," : "");
        json_write_string(&json, lines.items[i]);
    }
    text_add(&json, "]");
    strings_clear(&lines);
    return text_take(&json);
}
