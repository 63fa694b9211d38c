#include "tests/docs/markdown.h"

#include <ctype.h>
#include <regex.h>

static char **keep(struct strings *list)
{
    for (size_t i = 0; i < list->count; i++) {
        until_test_ends(list->items[i]);
    }
    return until_test_ends(list->items ? list->items : xcalloc(1, sizeof *list->items));
}

static void add_matches(struct strings *out, const char *text, const char *pattern)
{
    regex_t regex;
    regmatch_t groups[2];
    ck_assert_int_eq(regcomp(&regex, pattern, REG_EXTENDED), 0);
    for (int flags = 0; regexec(&regex, text, 2, groups, flags) == 0; flags = REG_NOTBOL) {
        strings_add_owned(out, xstrndup(text + groups[1].rm_so, groups[1].rm_eo - groups[1].rm_so));
        text += groups[0].rm_eo;
    }
    regfree(&regex);
}

char **all_matches(const char *text, const char *pattern)
{
    struct strings found = {0};
    add_matches(&found, text, pattern);
    return keep(&found);
}

static char *anchor_of(const char *heading)
{
    struct text anchor = {0};
    for (const char *at = heading + strspn(heading, "# "); *at; at++) {
        if (isalnum((unsigned char)*at) || strchr(" -_", *at)) {
            text_format(&anchor, "%c", *at == ' ' ? '-' : tolower((unsigned char)*at));
        }
    }
    return text_take(&anchor);
}

static bool is_command(const char *fence, const char *line)
{
    return text_starts_with(fence, "```sh") || text_starts_with(fence, "```make") ||
           (text_starts_with(fence, "```console") && text_starts_with(line, "$ "));
}

struct markdown markdown_read(const char *page)
{
    struct strings code = {0};
    struct strings anchors = {0};
    struct text prose = {0};
    char *rest = until_test_ends(xstrdup(manual_read(page)));
    for (char *joint; (joint = strstr(rest, "\\\n"));) {
        memset(joint, ' ', 2);
    }
    for (const char *line, *fence = NULL; (line = strsep(&rest, "\n"));) {
        if (text_starts_with(line, "```")) {
            fence = fence ? NULL : line;
        } else if (!fence) {
            text_format(&prose, "%s ", line);
            if (*line == '#') {
                strings_add_owned(&anchors, anchor_of(line));
            }
        } else if (is_command(fence, line)) {
            strings_add_owned(&code, xstrndup(line, strcspn(line, "#")));
        }
    }
    const char *text = until_test_ends(text_take(&prose));
    add_matches(&code, text, "`([^`]+)`");
    return (struct markdown){keep(&code), all_matches(text, "]\\(([^) ]+)\\)"), keep(&anchors)};
}
