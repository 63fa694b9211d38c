// usage: best STORE KERNEL [LIMIT]      One lookup through libtune, as a program's start would
// make.
#include <stdio.h>
#include <tune.h>

int main(int argc, char **argv)
{
    if (argc < 3) {
        return TUNE_BAD_INPUT;
    }
    struct tune_store *store = tune_open(argv[1]);
    const struct tune_answer *answer =
        tune_lookup_within(store, argv[2], "M=64,N=64,K=64", NULL, TUNE_NEAREST, argv[3], 1);
    int status = answer->status;
    puts(status == TUNE_OK ? answer->config : answer->message);
    tune_answer_free(answer);
    tune_close(store);
    return status;
}
