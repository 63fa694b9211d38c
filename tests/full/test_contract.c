// The back ends that need more than a C compiler.
#include "base/process.h"
#include "tests/support/contract.h"

START_TEST(each_candidate_gets_its_status_and_the_next_is_sound)
{
    contract_check(&backends[_i]);
}
END_TEST

static bool has_cuda_device(void)
{
    struct process_result result;
    char *const argv[] = {"tune-worker", "--devices", NULL};
    bool found =
        process_run(&(struct process_options){.argv = argv}, &result, &(struct error){0}) &&
        strstr(result.output.data, "back end: cuda");
    process_result_clear(&result);
    return found;
}

void add_tests(TCase *tests)
{
    TCase *cuda = optional_tests("cuda", has_cuda_device(), "an NVIDIA GPU");
    for (int i = 0; i < backend_count; i++) {
        if (!backends[i].is_light) {
            tcase_add_loop_test(backends[i].needs_cuda ? cuda : tests,
                                each_candidate_gets_its_status_and_the_next_is_sound, i, i + 1);
        }
    }
}
