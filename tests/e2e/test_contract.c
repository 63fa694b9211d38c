// The back ends that need only a C compiler.
#include "tests/support/contract.h"

START_TEST(each_candidate_gets_its_status_and_the_next_is_sound)
{
    contract_check(&contracts[_i]);
}
END_TEST

void add_tests(TCase *tests)
{
    for (int i = 0; i < contract_count; i++) {
        if (contracts[i].is_light) {
            tcase_add_loop_test(tests, each_candidate_gets_its_status_and_the_next_is_sound, i,
                                i + 1);
        }
    }
}
