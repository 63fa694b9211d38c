// As little as a kernel can do, so that a call's time is the call's own.
void touch(int *out, int m, int n, int k)
{
    *out = m + n + k + SPARE * 0;
}
