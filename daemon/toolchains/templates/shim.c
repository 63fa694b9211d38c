// Lets the worker call any kernel. The command line defines ENTRY, PARAMETERS and ARGUMENTS.

void kernel(PARAMETERS) __asm__(ENTRY);

// So that a missing entry cannot resolve to the C library's function of the same name.
__asm__(".hidden " ENTRY);

__attribute__((visibility("default"))) void tune_call(void **args)
{
    kernel(ARGUMENTS);
}
