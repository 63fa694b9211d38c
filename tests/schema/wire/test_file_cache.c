#include <unistd.h>

#include "tests/support/suite.h"
#include "worker/file_cache.h"

static void add(struct file_cache *cache, const char *contents)
{
    struct error err;
    struct digest digest = digest_of(contents, strlen(contents));
    int fd = file_cache_draft(&err);
    ck_assert(write(fd, contents, strlen(contents)) > 0);
    file_cache_add(cache, &digest, fd);
}

static int find(struct file_cache *cache, const char *contents)
{
    struct digest digest = digest_of(contents, strlen(contents));
    return file_cache_find(cache, &digest);
}

START_TEST(the_least_recently_used_file_goes_first)
{
    struct file_cache cache = {.max_files = 2, .max_bytes = 100};
    add(&cache, "a");
    add(&cache, "b");
    find(&cache, "a");
    add(&cache, "c");
    ck_assert(find(&cache, "a") >= 0 && find(&cache, "b") < 0 && find(&cache, "c") >= 0);
    file_cache_clear(&cache);
}
END_TEST

START_TEST(a_file_above_the_limit_is_kept_alone_and_cannot_be_altered)
{
    struct file_cache cache = {.max_files = 10, .max_bytes = 4};
    add(&cache, "a");
    add(&cache, "larger");
    char bytes[8] = "";
    ck_assert(find(&cache, "a") < 0);
    ck_assert(write(find(&cache, "larger"), "x", 1) < 0);
    ck_assert(read(find(&cache, "larger"), bytes, 7) == 6);
    ck_assert_str_eq(bytes, "larger");
    file_cache_clear(&cache);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_least_recently_used_file_goes_first);
    tcase_add_test(tests, a_file_above_the_limit_is_kept_alone_and_cannot_be_altered);
}
