// Growable text, lists of strings, and the ways that we word things for people.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/alloc.h"

// Starts as {0}. `data` is null until the first addition, and ends in a NUL after it.
struct text {
    char *data;
    size_t length;
    size_t capacity;
};

void text_add(struct text *text, const char *string);
void text_add_bytes(struct text *text, const void *bytes, size_t size);
void text_format(struct text *text, const char *format, ...) PRINTF_LIKE(2);

// In decimal, several times quicker than text_format().
void text_add_integer(struct text *text, int64_t integer);

// Adds `word` so that a POSIX shell reads it back as one word.
void text_add_shell_word(struct text *text, const char *word);

// Adds `string` with control characters other than newline and tab replaced, for a terminal.
void text_add_printable(struct text *text, const char *string);

// Gives the caller the string, and leaves `text` empty.
NEVER_NULL char *text_take(struct text *text);
void text_clear(struct text *text);

// Starts as {0}. Owns its items, and a null follows the last, so `items` serves as an argv.
struct strings {
    char **items;
    size_t count;
};

void strings_add(struct strings *list, const char *string);
void strings_add_owned(struct strings *list, char *string);
#define strings_format(list, ...) strings_add_owned(list, xformat(__VA_ARGS__))
void strings_add_unique(struct strings *list, const char *string);
void strings_add_all(struct strings *list, const struct strings *more);
bool strings_contain(const struct strings *list, const char *string);
void strings_sort(struct strings *list);
NEVER_NULL char *strings_join(const struct strings *list, const char *separator);

// Adds the parts of `text`, which may be null, that lie between `separators` and are not empty.
void strings_split(struct strings *list, const char *text, const char *separators);

// The lines of `text`, which may be null, less the empty ones.
struct strings strings_of_lines(const char *text);

// The list as a line to paste into a shell.
NEVER_NULL char *strings_command_line(const struct strings *list);
void strings_clear(struct strings *list);

// `pattern` with each "{NAME}" replaced by the first "NAME=value" among `values`. Other braces
// stay, as does a shell's "${NAME}".
NEVER_NULL char *text_fill(const char *pattern, const struct strings *values);

bool text_starts_with(const char *string, const char *prefix);
bool text_ends_with(const char *string, const char *suffix);
bool text_is_identifier(const char *string);
bool text_has_control(const char *string);

// Turns control characters, newlines among them, into spaces.
void text_blank_controls(char *string);

// Finds the known word that a mistyped one was meant to be: set `typed`, offer each known word,
// and read `best`, which stays null if none is near.
struct suggestion {
    const char *typed;
    const char *best;
    size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *known);

struct short_text {
    char text[96];
};

// "; did you mean 'x'?", or nothing.
struct short_text suggestion_text(const struct suggestion *suggestion);

// Three significant digits and a unit: "8.23 ms".
struct short_text duration_text(double nanoseconds);

// The shortest decimal that reads back as the same double.
struct short_text number_text(double number);

// "2027-01-02T11:20:00Z", from seconds since 1970.
struct short_text date_text(double seconds);
