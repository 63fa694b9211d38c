#include "base/text_file.h"
#include "tests/support/suite.h"

START_TEST(each_files_mark_is_dropped_and_nothing_else)
{
    struct error err;
    struct text text = {0};
    write_file("marked", "\357\273\277\303\251\r\n");
    write_file("only a mark", "\357\273\277");
    write_file("plain", "a\357\273\277");
    assert_ok(text_file_read("marked", 99, &text, &err), err);
    assert_ok(text_file_read("only a mark", 99, &text, &err), err);
    assert_ok(text_file_read("plain", 99, &text, &err), err);
    ck_assert_str_eq(text.data, "\303\251\r\na\357\273\277");
    ck_assert_uint_eq(text.length, strlen(text.data));
    text_clear(&text);
}
END_TEST

START_TEST(utf16_is_refused_in_either_byte_order)
{
    struct error err;
    struct text text = {0};
    write_file("wide", _i ? "\377\376{" : "\376\377");
    ck_assert(!text_file_read("wide", 99, &text, &err));
    ck_assert_int_eq(err.kind, ERROR_INPUT);
    assert_contains(err.message, "'wide': the file is UTF-16; save it as UTF-8");
    text_clear(&text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_files_mark_is_dropped_and_nothing_else);
    tcase_add_loop_test(tests, utf16_is_refused_in_either_byte_order, 0, 2);
}
