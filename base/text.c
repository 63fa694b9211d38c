#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

static void reserve(struct text *text, size_t more)
{
    if (!text->data || text->length + more >= text->capacity) {
        text->capacity = 2 * text->length + more + 64;
        text->data = xrealloc(text->data, text->capacity, 1);
    }
}

void text_add_bytes(struct text *text, const void *bytes, size_t size)
{
    reserve(text, size);
    if (size) {
        memcpy(text->data + text->length, bytes, size);
    }
    text->length += size;
    text->data[text->length] = '\0';
}

void text_add(struct text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_format(struct text *text, const char *format, ...)
{
    size_t needed = 0;
    size_t room;
    do {
        reserve(text, needed);
        room = text->capacity - text->length;
        va_list args;
        va_start(args, format);
        int length = vsnprintf(text->data + text->length, room, format, args);
        va_end(args);
        needed = length < 0 ? 0 : (size_t)length;
    } while (needed >= room);
    text->length += needed;
}

void text_add_shell_word(struct text *text, const char *word)
{
    bool plain = *word != '\0';
    for (const char *at = word; *at; at++) {
        plain = plain && (isalnum((unsigned char)*at) || strchr("_-+=.,/:@%", *at));
    }
    if (plain) {
        text_add(text, word);
        return;
    }
    text_add(text, "'");
    for (const char *at = word; *at; at++) {
        if (*at == '\'') {
            text_add(text, "'\\''");
        } else {
            text_add_bytes(text, at, 1);
        }
    }
    text_add(text, "'");
}

void text_add_printable(struct text *text, const char *string)
{
    for (const char *at = string; *at; at++) {
        bool control = iscntrl((unsigned char)*at) && *at != '\n' && *at != '\t';
        text_add_bytes(text, control ? "?" : at, 1);
    }
}

char *text_take(struct text *text)
{
    char *string = text->data ? text->data : xcalloc(1, 1);
    *text = (struct text){0};
    return string;
}

void text_clear(struct text *text)
{
    free(text->data);
    *text = (struct text){0};
}

void strings_add_owned(struct strings *list, char *string)
{
    if (!list->items) {
        list->items = array_grow(NULL, 0, sizeof *list->items);
    }
    list->items[list->count++] = string;
    list->items = array_grow(list->items, list->count, sizeof *list->items);
}

void strings_add(struct strings *list, const char *string)
{
    strings_add_owned(list, xstrdup(string));
}

void strings_add_all(struct strings *list, const struct strings *more)
{
    for (size_t i = 0; i < more->count; i++) {
        strings_add(list, more->items[i]);
    }
}

bool strings_contain(const struct strings *list, const char *string)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i], string) == 0) {
            return true;
        }
    }
    return false;
}

static char *join(const struct strings *list, const char *separator,
                  void (*add)(struct text *, const char *))
{
    struct text text = {0};
    for (size_t i = 0; i < list->count; i++) {
        text_add(&text, i ? separator : "");
        add(&text, list->items[i]);
    }
    return text_take(&text);
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void strings_sort(struct strings *list)
{
    if (list->count > 0) {
        qsort(list->items, list->count, sizeof *list->items, compare_strings);
    }
}

char *strings_join(const struct strings *list, const char *separator)
{
    return join(list, separator, text_add);
}

char *strings_command_line(const struct strings *list)
{
    return join(list, " ", text_add_shell_word);
}

void strings_clear(struct strings *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
    *list = (struct strings){0};
}

// Null unless `text` starts with the "{NAME}" of one of `values`.
static const char *find_value(const char *text, const struct strings *values)
{
    size_t length = *text == '{' ? strcspn(text + 1, "{}=") : 0;
    for (size_t i = 0; length > 0 && text[1 + length] == '}' && i < values->count; i++) {
        if (strncmp(values->items[i], text + 1, length) == 0 && values->items[i][length] == '=') {
            return values->items[i] + length + 1;
        }
    }
    return NULL;
}

char *text_fill(const char *pattern, const struct strings *values)
{
    struct text filled = {0};
    for (const char *at = pattern; *at; at++) {
        const char *value = at > pattern && at[-1] == '$' ? NULL : find_value(at, values);
        text_add_bytes(&filled, value ? value : at, value ? strlen(value) : 1);
        at = value ? strchr(at, '}') : at;
    }
    return text_take(&filled);
}

bool text_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string);
    size_t tail = strlen(suffix);
    return length >= tail && strcmp(string + length - tail, suffix) == 0;
}

bool text_is_identifier(const char *string)
{
    const char *at = string;
    while (isalnum((unsigned char)*at) || *at == '_') {
        at++;
    }
    return at != string && !*at && !isdigit((unsigned char)*string);
}

enum {
    LONGEST_WORD = 64
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Insertions, deletions, replacements and swaps of neighbours; letter case is free.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                                 cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[a_length][b_length];
}

void suggestion_offer(struct suggestion *suggestion, const char *known)
{
    size_t typed_length = strlen(suggestion->typed);
    size_t known_length = strlen(known);
    if (typed_length > LONGEST_WORD || known_length > LONGEST_WORD) {
        return;
    }
    size_t distance = edit_distance(suggestion->typed, typed_length, known, known_length);
    bool near = distance <= 1 + typed_length / 4 && distance < known_length;
    if (near && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = known;
        suggestion->distance = distance;
    }
}

struct short_text suggestion_text(const struct suggestion *suggestion)
{
    struct short_text out = {""};
    if (suggestion->best) {
        snprintf(out.text, sizeof out.text, "; did you mean '%s'?", suggestion->best);
    }
    return out;
}

struct short_text duration_text(double nanoseconds)
{
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    size_t unit = 0;
    double amount = nanoseconds;
    for (; fabs(amount) >= 999.5 && unit + 1 < COUNT_OF(units); unit++) {
        amount /= 1000;
    }
    int decimals = fabs(amount) < 9.995 ? 2 : fabs(amount) < 99.95;
    struct short_text out;
    snprintf(out.text, sizeof out.text, "%.*f %s", decimals, amount, units[unit]);
    return out;
}

struct short_text number_text(double number)
{
    struct short_text out;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(out.text, sizeof out.text, "%.*g", digits, number);
        if (strtod(out.text, NULL) == number) {
            break;
        }
    }
    return out;
}
