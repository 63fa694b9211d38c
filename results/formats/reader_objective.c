// Settles what a file's results are ranked by. Other tools record its name, but not its direction.
#include <math.h>
#include <strings.h>

#include "results/formats/reader.h"

// Kernel Tuner maximises "fitness", and rates such as "GFLOP/s", "GB/s" and "GFLOPS/W".
static bool is_better_higher(const char *name)
{
    const char *per = strrchr(name, '/');
    return strcasecmp(name, "fitness") == 0 || (!per && strcasestr(name, "flops")) ||
           (per &&
            (strcasecmp(per, "/s") == 0 || strcmp(per, "/W") == 0 || strcmp(per, "/J") == 0));
}

void reader_choose_objective(struct reader *reader, const char *text)
{
    bool has_goal = text_starts_with(text, "min:") || text_starts_with(text, "max:");
    const char *name = has_goal ? text + strlen("min:") : text;
    struct objective *objective = &reader->header.objective;
    xstrset(&objective->name, strcmp(name, "time") == 0 ? NULL : name);
    objective->maximize = objective->name && (has_goal ? text[1] == 'a' : is_better_higher(name));
    reader->header.goal_stated = reader->objective_chosen = true;
}

static void follow_entry(struct reader *reader)
{
    const char *name = reader->entry.objective;
    xstrset(&reader->objective.name, name);
    reader->objective.maximize =
        name &&
        (reader->header.goal_stated ? reader->header.objective.maximize : is_better_higher(name));
}

// A file may name an objective that was worked out afterwards, so that its results have only a
// time.
static bool settle(struct reader *reader, const struct outcome *first, struct error *err)
{
    struct objective *objective = &reader->objective;
    reader->objective_settled = true;
    if (!objective->name) {
        return true;
    }
    if (!isnan(outcome_value(first, *objective))) {
        strings_format(&reader->remarks, "ranked by the %s %s%s",
                       objective->maximize ? "highest" : "lowest", objective->name,
                       reader->header.goal_stated ? ""
                                                  : "; the file does not say which way is better, "
                                                    "so --objective takes min:NAME or max:NAME");
        return true;
    }
    if (reader->objective_chosen || first->metrics || first->time_ns <= 0) {
        char *metrics = metrics_text(first->metrics, NULL);
        error_set(err, ERROR_INPUT,
                  "the result has no %.80s to rank it by%s%s. --objective chooses another",
                  objective->name, *metrics ? ", only " : "", metrics);
        free(metrics);
        return false;
    }
    strings_format(&reader->remarks,
                   "its results lack its objective, %s, so they are ranked by time",
                   objective->name);
    free(objective->name);
    *objective = (struct objective){0};
    return true;
}

bool reader_rank_entry(struct reader *reader, struct error *err)
{
    struct entry *entry = &reader->entry;
    if (!reader->objective_settled) {
        follow_entry(reader);
    }
    if (!outcome_has_time(entry->status) ||
        (reader->objective_settled && !entry->objective && !reader->objective.name)) {
        return true;
    }
    const struct outcome outcome = entry_outcome(entry);
    if (!reader->objective_settled && !settle(reader, &outcome, err)) {
        return false;
    }
    const char *name = reader->objective.name;
    if (name ? isnan(outcome_value(&outcome, reader->objective)) : outcome.time_ns <= 0) {
        char *message = xformat("no %s was measured", name ? name : "time");
        entry_fail(entry, OUTCOME_CRASH, message);
        free(message);
    }
    return true;
}

bool reader_check_late_objective(const struct reader *reader, struct error *err)
{
    struct slices members = {0};
    const char *stop;
    const char *text = reader->document.members.data;
    char *late = text && !reader->header.objective.name && !reader->objective_chosen &&
                         slices_scan(&members, text, &stop)
                     ? format_objective_of(slice_member(members.items, "objective"))
                     : NULL;
    bool ok = !late || reader->format != &format_kernel_tuner ||
              error_input(err, "its objective follows its results: give --objective '%.80s'", late);
    free(late);
    slices_clear(&members);
    return ok;
}
