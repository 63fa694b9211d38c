// A newer kernel also takes the rules of each older version of Landlock.
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/sandbox/landlock.h"
#include "base/sandbox/sandbox_call.h"
#include "tests/support/shell.h"

static struct sandbox_policy policy;

static bool try_files(void *context, struct error *err)
{
    const char *own = until_test_ends(path_join(context, "new"));
    struct text text = {0};
    bool ok = file_write(own, "", 0, 0600, err) && file_read("given/file", 99, &text, err);
    text_clear(&text);
    ck_assert_int_lt(file_open("given/pipe"), 0);
    ck_assert_int_lt(open("given/secret/key", O_RDONLY | O_CLOEXEC), 0);
    ck_assert_int_lt(open("given/file", O_WRONLY | O_CLOEXEC), 0);
    ck_assert_int_lt(open("other", O_RDONLY | O_CLOEXEC), 0);
    ck_assert(policy.abi == 1 || open("own1/new", O_RDONLY | O_CLOEXEC) < 0);
    return ok;
}

START_TEST(files_are_confined_under_each_version_that_the_kernel_knows)
{
    struct error err;
    shell_expect(0, "mkdir -p given/secret && touch other given/file given/secret/key");
    shell_expect(0, "mkfifo given/pipe");
    ck_assert(sandbox_paths_add(&policy.paths, "given", false));
    sandbox_policy_hide(&policy, "given/secret");
    for (policy.abi = 1; policy.abi <= landlock_abi(); policy.abi++) {
        char *own = until_test_ends(xformat("%s%d", absolute_path("own"), policy.abi));
        assert_ok(folder_make(own, 0700, &err), err);
        assert_ok(sandbox_call(&policy, own, try_files, own, &err), err);
        assert_ok(sandbox_call(&policy, own, try_files, own, &err), err);
    }
    read_file("other"); // The caller is as free as before.
    sandbox_policy_clear(&policy);
}
END_TEST

static const char *const denials[][2] = {
    {"cat: /data/x: Permission denied", "--allow-read /data/x,"},
    {"/bin/sh: 1: cannot create /data/x: Permission denied\nmore", "--allow-read /data/x,"},
    {"Traceback\nPermissionError: [Errno 13] Permission denied: '/my data/x'", "'/my data/x',"},
    {"a/k.c:1:10: fatal error: /opt2/x.h: Permission denied", "--allow-read /opt2/x.h,"},
    {"run 'tool': Permission denied", "tune-worker --allow-read PATH,"},
};

START_TEST(a_denial_is_followed_by_the_grant)
{
    policy = (struct sandbox_policy){.abi = 1, .program = "tune-worker"};
    assert_contains(until_test_ends(sandbox_explain(&policy, denials[_i][0])), denials[_i][1]);
    ck_assert_ptr_null(sandbox_explain(&policy, "/data/x: No such file or directory"));
    policy.abi = 0;
    ck_assert_ptr_null(sandbox_explain(&policy, denials[_i][0]));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(optional_tests("landlock", landlock_abi() > 0, "a kernel with Landlock"),
                   files_are_confined_under_each_version_that_the_kernel_knows);
    tcase_add_loop_test(tests, a_denial_is_followed_by_the_grant, 0, COUNT_OF(denials));
}
