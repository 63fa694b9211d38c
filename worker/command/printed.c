#include "worker/command/printed.h"

#include <ctype.h>
#include <math.h>
#include <regex.h>

static const char spaces[] = " \t\r\n";

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

// Line by line, since a match is otherwise sought in all the text that is left.
static char *find_by_pattern(const char *text, const char *pattern)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED) != 0) {
        return NULL;
    }
    char *found = NULL;
    char *copy = xstrdup(text);
    for (char *rest = copy; rest;) {
        const char *line = strsep(&rest, "\r\n");
        regmatch_t groups[2];
        if (regexec(&compiled, line, 2, groups, 0) == 0 && groups[1].rm_eo > groups[1].rm_so) {
            free(found);
            found = xstrndup(line + groups[1].rm_so, groups[1].rm_eo - groups[1].rm_so);
        }
    }
    free(copy);
    regfree(&compiled);
    return found;
}

static bool starts_number(const char *text)
{
    char *end;
    double number = strtod(text, &end);
    return end > text && (isfinite(number) || !is_in_word(*end));
}

// A comma between digits is part of the word, so that "1,234" is not taken for 1.
static char *word_at(const char *text)
{
    size_t length = 0;
    while (text[length] && (!strchr(" \t\r\n\"',;)]}\x1b", text[length]) ||
                            (text[length] == ',' && isdigit((unsigned char)text[length + 1])))) {
        length++;
    }
    return length ? xstrndup(text, length) : NULL;
}

// A mention in prose, as in "checksum follows", gives way to one with a sign or a number after it.
static char *find_by_name(const char *text, const char *name, bool is_number)
{
    const char *found = NULL;
    bool found_sign = false;
    size_t length = strlen(name);
    for (const char *at = text; (at = strstr(at, name)); at += length) {
        const char *sign = at + length + strspn(at + length, " \t\"'");
        const char *value = sign + strspn(sign, " \t\"':=");
        bool is_whole = (at == text || !is_in_word(at[-1])) && value > at + length;
        bool has_sign = value > sign;
        if (is_whole && !strchr(spaces, *value) &&
            (is_number ? starts_number(value) : has_sign || !found_sign)) {
            found = value;
            found_sign = has_sign;
        }
    }
    return found ? word_at(found) : NULL;
}

static char *find(const struct process_result *end, const struct bundle_reading *reading,
                  bool is_number)
{
    const char *streams[] = {end->output.data, end->errors.data};
    char *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(streams); i++) {
        found = reading->pattern ? find_by_pattern(streams[i], reading->pattern)
                                 : find_by_name(streams[i], reading->name, is_number);
    }
    return found;
}

static bool report_missing(const struct bundle_reading *reading, struct error *why)
{
    return reading->pattern ? error_input(why, "it printed no %s: no line matches %s",
                                          reading->name, reading->pattern)
                            : error_input(why, "it printed no \"%s: VALUE\"", reading->name);
}

char *printed_word(const struct process_result *end, const struct bundle_reading *reading,
                   struct error *why)
{
    char *found = find(end, reading, false);
    if (!found) {
        report_missing(reading, why);
    }
    return found;
}

static char *find_bare_number(const struct text *output)
{
    size_t end = output->length;
    while (end > 0 && strchr(spaces, output->data[end - 1])) {
        end--;
    }
    const char *line = memrchr(output->data, '\n', end);
    line = line ? line : output->data;
    char *rest;
    (void)strtod(line, &rest);
    return end > 0 && rest == output->data + end ? word_at(line + strspn(line, spaces)) : NULL;
}

bool printed_number(const struct process_result *end, const struct bundle_reading *reading,
                    bool may_be_bare, double *out, struct error *why)
{
    char *word = find(end, reading, true);
    if (!word && (reading->pattern || !may_be_bare || !(word = find_bare_number(&end->output)))) {
        return report_missing(reading, why);
    }
    char *rest;
    *out = strtod(word, &rest);
    bool ok = ((rest > word && isfinite(*out)) ||
               error_input(why, "its %s is '%.80s', which is not a finite number", reading->name,
                           word)) &&
              (*rest != ',' || error_input(why, "its %s is '%.80s': print it without a comma",
                                           reading->name, word));
    free(word);
    return ok;
}
