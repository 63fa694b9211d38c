#include "results/report/failures.h"

#include <ctype.h>

enum {
    MOST_CAUSES = 40, // The rest make one group a status.
    LEAST_FOR_A_PATTERN = 3,
};

static bool is_word_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

// Leaves out the numbers that stand alone, as in "got -1.5e+03" and "0x7f3a", but not in "vec4".
static struct text pattern_of(enum outcome_status status, const char *cause)
{
    struct text pattern = {0};
    text_add(&pattern, outcome_status_name(status));
    for (const char *at = cause; *at;) {
        char *end = (char *)at;
        if (!isspace((unsigned char)*at) && (at == cause || !is_word_letter(at[-1]))) {
            strtod(at, &end);
        }
        text_add_bytes(&pattern, end > at ? "#" : at, 1);
        at = end > at ? end : at + 1;
    }
    return pattern;
}

void failures_add(struct failures *failures, struct table *table, const char *message)
{
    struct row *row = &table->rows[table->row_count - 1];
    message = message ? message : "";
    char *cause = outcome_cause(row->status, message);
    struct text pattern = pattern_of(row->status, cause);
    if (failures->count >= MOST_CAUSES &&
        !map_find(&failures->by_pattern, pattern.data, pattern.length)) {
        xstrset(&cause, "other causes");
        pattern.length = strlen(outcome_status_name(row->status));
    }
    bool added = false;
    union map_value *index = map_put(&failures->by_pattern, pattern.data, pattern.length, &added);
    if (added) {
        index->number = failures->count;
        *ARRAY_PUSH(failures->items, failures->count) = (struct failure){
            .status = row->status,
            .cause = xstrdup(cause),
            .example = table->row_count - 1,
            .message = xstrdup(message),
        };
    }
    row->cause = index->number;
    failures->items[row->cause].count++;
    text_clear(&pattern);
    free(cause);
}

static bool sets_apart(const struct table *table, const struct failure *failure, size_t column)
{
    uint32_t value = table_cells(table, failure->example)[column];
    uint32_t cause = table->rows[failure->example].cause;
    size_t ran = 0;
    size_t ran_with_it = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        bool has_it = table_cells(table, row)[column] == value;
        if (table->rows[row].cause == cause && !has_it) {
            return false;
        }
        ran += outcome_has_time(table->rows[row].status);
        ran_with_it += outcome_has_time(table->rows[row].status) && has_it;
    }
    return 2 * ran_with_it < ran;
}

static void find_shared(const struct table *table, struct failure *failure)
{
    for (size_t i = 0; failure->count >= LEAST_FOR_A_PATTERN && i < table->column_count; i++) {
        const struct table_column *column = &table->columns[i];
        if (sets_apart(table, failure, i)) {
            const char *word = column->values[table_cells(table, failure->example)[i]].word;
            strings_format(&failure->shared, "%s=%s", column->name, word);
        }
    }
}

static int compare_failures(const void *left, const void *right)
{
    const struct failure *a = left;
    const struct failure *b = right;
    if (a->count != b->count) {
        return a->count > b->count ? -1 : 1;
    }
    return (a->example > b->example) - (a->example < b->example);
}

void failures_finish(struct failures *failures, struct table *table)
{
    if (failures->count == 0) {
        return;
    }
    qsort(failures->items, failures->count, sizeof *failures->items, compare_failures);
    uint32_t *place = xcalloc(failures->count, sizeof *place);
    for (size_t i = 0; i < failures->count; i++) {
        find_shared(table, &failures->items[i]);
        place[table->rows[failures->items[i].example].cause] = i;
    }
    for (struct row *row = table->rows; row < table->rows + table->row_count; row++) {
        row->cause = row->cause == TABLE_NONE ? TABLE_NONE : place[row->cause];
    }
    free(place);
}

void failures_clear(struct failures *failures)
{
    for (size_t i = 0; i < failures->count; i++) {
        free(failures->items[i].cause);
        free(failures->items[i].message);
        strings_clear(&failures->items[i].shared);
    }
    free(failures->items);
    map_clear(&failures->by_pattern, NULL);
    *failures = (struct failures){0};
}
