// What the manual names exists, and what exists is in the manual.
#include <unistd.h>

#include "base/file.h"
#include "cli/command.h"
#include "space/spec/spec.h"
#include "tests/docs/markdown.h"

#define OPTION "(--[a-z][a-z-]*)"

static bool is_among(char **words, const char *word)
{
    while (*words && strcmp(*words, word) != 0) {
        words++;
    }
    return *words != NULL;
}

// "tune-server", "tune-worker", and then "tune NAME" for each command. Null after the last.
static const char *program_at(size_t index)
{
    static const char *const others[] = {"tune-server", "tune-worker"};
    if (index < COUNT_OF(others)) {
        return others[index];
    }
    const struct command *command = commands[index - COUNT_OF(others)];
    return command ? until_test_ends(xformat("tune %s", command->name)) : NULL;
}

static char **options_of(const char *page, const char *program)
{
    struct ran ran = shell("%s --help", program);
    ck_assert_msg(ran.status == 0, "%s: there is no `%s`", page, program);
    return all_matches(ran.out, "\n  " OPTION);
}

// `words` run from the program's name to the end of its command.
static void check_command(const char *page, const char *words)
{
    const char *program = all_matches(words, "^(tune[ -][a-z]+)")[0];
    char **known = options_of(page, program);
    for (char **option = all_matches(words, " \\[?" OPTION); *option; option++) {
        ck_assert_msg(is_among(known, *option), "%s: `%s` has no %s", page, program, *option);
    }
}

START_TEST(each_command_that_a_page_shows_has_the_options_shown)
{
    const char *page = manual_pages()->items[_i];
    for (char **code = markdown_read(page).code; *code; code++) {
        if (all_matches(*code, "^(python bench/[^;&|(]*)$")[0]) {
            continue; // Here `tune` is an argument.
        }
        const char *spaced = until_test_ends(xformat(" %s", *code));
        for (char **words =
                 all_matches(spaced, "[ \t(](tune( [a-z]+|-server|-worker)( [^;&)>]*|$))");
             *words; words++) {
            check_command(page, *words);
        }
    }
}
END_TEST

START_TEST(each_option_that_stands_alone_in_a_page_exists)
{
    struct text helps = {0};
    for (size_t i = 0; program_at(i); i++) {
        text_add(&helps, shell_expect(0, "%s --help", program_at(i)).out);
    }
    text_add(&helps, "--full --component"); // Those of ./dev and of cmake.
    char **known = all_matches(until_test_ends(text_take(&helps)), OPTION);
    const struct strings *pages = manual_pages();
    for (size_t i = 0; i < pages->count; i++) {
        for (char **code = markdown_read(pages->items[i]).code; *code; code++) {
            const char *option = all_matches(*code, "^" OPTION "( |$)")[0];
            ck_assert_msg(!option || is_among(known, option), "%s: no program has %s",
                          pages->items[i], option);
        }
    }
}
END_TEST

static bool is_documented(const char *program, const char *option)
{
    const char *pattern = until_test_ends(xformat("(%s)[^a-z-]", option));
    const struct strings *pages = manual_pages();
    for (size_t i = 0; i < pages->count; i++) {
        const char *text = manual_read(pages->items[i]);
        if (strstr(text, program) && *all_matches(text, pattern)) {
            return true;
        }
    }
    return false;
}

START_TEST(each_option_is_on_a_page_with_its_command)
{
    struct text missing = {0};
    for (size_t i = 0; program_at(i); i++) {
        for (char **option = options_of("", program_at(i)); *option; option++) {
            if (!strstr("--help --version", *option) && !is_documented(program_at(i), *option)) {
                text_format(&missing, "\n%s %s", program_at(i), *option);
            }
        }
    }
    ck_assert_msg(missing.length == 0, "the manual lacks:%s", missing.data);
}
END_TEST

START_TEST(each_key_of_a_spec_is_documented)
{
    char **code = markdown_read("docs/spec.md").code;
    const char *const *lists[] = {spec_keys, spec_arg_keys};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const char *const *key = lists[i]; *key; key++) {
            ck_assert_msg(is_among(code, *key), "docs/spec.md lacks the key %s", *key);
        }
    }
}
END_TEST

static void check_link(const char *page, const char *link)
{
    const char *anchor = strchr(link, '#');
    const char *name = until_test_ends(xstrndup(link, strcspn(link, "#")));
    const char *target =
        *name ? until_test_ends(path_join(until_test_ends(path_folder(page)), name)) : page;
    ck_assert_msg(access(until_test_ends(path_join(SOURCE_DIR, target)), F_OK) == 0,
                  "%s: there is no %s", page, name);
    ck_assert_msg(!anchor || is_among(markdown_read(target).anchors, anchor + 1),
                  "%s: no heading makes %s", page, link);
}

START_TEST(the_links_of_a_page_lead_somewhere_and_the_readme_leads_to_it)
{
    const char *page = manual_pages()->items[_i];
    for (char **link = markdown_read(page).links; *link; link++) {
        if (!strstr(*link, "://")) {
            check_link(page, *link);
        }
    }
    ck_assert_msg(strcmp(page, "README.md") == 0 ||
                      is_among(markdown_read("README.md").links, page),
                  "README.md does not link to %s", page);
}
END_TEST

void add_tests(TCase *tests)
{
    int pages = (int)manual_pages()->count;
    tcase_add_loop_test(tests, each_command_that_a_page_shows_has_the_options_shown, 0, pages);
    tcase_add_test(tests, each_option_that_stands_alone_in_a_page_exists);
    tcase_add_test(tests, each_option_is_on_a_page_with_its_command);
    tcase_add_test(tests, each_key_of_a_spec_is_documented);
    tcase_add_loop_test(tests, the_links_of_a_page_lead_somewhere_and_the_readme_leads_to_it, 0,
                        pages);
}
