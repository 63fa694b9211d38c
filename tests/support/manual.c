#include "tests/support/manual.h"

#include <dirent.h>

const struct strings *manual_pages(void)
{
    static struct strings pages;
    if (pages.count == 0) {
        DIR *folder = opendir(SOURCE_DIR "/docs");
        strings_add(&pages, "README.md");
        for (const struct dirent *entry; folder && (entry = readdir(folder));) {
            if (text_ends_with(entry->d_name, ".md")) {
                strings_add_owned(&pages, xformat("docs/%s", entry->d_name));
            }
        }
        if (folder) {
            closedir(folder);
        }
        strings_sort(&pages);
    }
    return &pages;
}

const char *manual_read(const char *page)
{
    return read_file(until_test_ends(xformat("%s/%s", SOURCE_DIR, page)));
}

void manual_run(const char *page, bool full)
{
    struct ran ran = shell("bash '%s/tests/docs/run_page.sh' '%s' '%s' '%s' %s", SOURCE_DIR,
                           SOURCE_DIR, BUILD_DIR, page, full ? "full" : "");
    size_t length = strlen(ran.err);
    ck_assert_msg(ran.status == 0, "%s", ran.err + (length > 3000 ? length - 3000 : 0));
}
