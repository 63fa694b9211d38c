#if CASE == 3
#error "this case does not build"
#endif

subroutine twice(out, in, salt) bind(C)
  use iso_c_binding
  real(c_float) :: out(256), in(256)
  integer(c_int), value :: salt
  logical, volatile :: hangs

  hangs = salt == 7
  do while (hangs)
  end do
  if (salt == 5) call abort()
  out = 2 * in
  if (salt == 1) out(99) = 7
end subroutine
