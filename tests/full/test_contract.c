// The back ends that need more than a C compiler.
#include "tests/support/contract.h"

START_TEST(each_candidate_gets_its_status_and_the_next_is_sound)
{
    contract_check(&backends[_i]);
}
END_TEST

void add_tests(TCase *tests)
{
    for (int i = 0; i < backend_count; i++) {
        if (!backends[i].is_light) {
            tcase_add_loop_test(tests, each_candidate_gets_its_status_and_the_next_is_sound, i,
                                i + 1);
        }
    }
}
