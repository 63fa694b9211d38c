// Lists of strings.
#include "base/text.h"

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

void strings_add_unique(struct strings *list, const char *string)
{
    if (!strings_contain(list, string)) {
        strings_add(list, string);
    }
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

void strings_split(struct strings *list, const char *text, const char *separators)
{
    while (text && *(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        strings_add_owned(list, xstrndup(text, length));
        text += length;
    }
}

struct strings strings_of_lines(const char *text)
{
    struct strings lines = {0};
    strings_split(&lines, text, "\n");
    return lines;
}
