#include "base/text.h"

#include <ctype.h>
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

void text_add_integer(struct text *text, int64_t integer)
{
    char digits[20];
    char *first = digits + sizeof digits;
    uint64_t rest = integer < 0 ? 0 - (uint64_t)integer : (uint64_t)integer;
    do {
        *--first = (char)('0' + rest % 10);
    } while (rest /= 10);
    if (integer < 0) {
        *--first = '-';
    }
    text_add_bytes(text, first, digits + sizeof digits - first);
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

bool text_has_control(const char *string)
{
    while (*string && !iscntrl((unsigned char)*string)) {
        string++;
    }
    return *string != '\0';
}

void text_blank_controls(char *string)
{
    for (; *string; string++) {
        *string = iscntrl((unsigned char)*string) ? ' ' : *string;
    }
}
