// Lets the worker call any kernel. The command line defines ENTRY, PARAMETERS and ARGUMENTS.

// Being hidden, a missing entry cannot resolve to the C library's function of the same name.
__attribute__((visibility("hidden"))) void kernel(PARAMETERS) __asm__(ENTRY);

__attribute__((visibility("default"))) void tune_call(void **args)
{
    kernel(ARGUMENTS);
}
