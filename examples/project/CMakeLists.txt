# cmake -S . -B build -DCMAKE_PREFIX_PATH=<tune's build folder or installation>
# cmake --build build --target tune-gemv
# cmake --build build && build/any-shape 100 37
cmake_minimum_required(VERSION 3.20)
project(gemv C)

find_package(Tune REQUIRED)

tune_add_tuning(tune-gemv SPEC gemv.json TRIALS 8)

# A library that picks a variant for each call's shape, and for the processor that it runs on.
tune_add_library(gemv SPEC gemv.json)
add_executable(any-shape main.c)
target_compile_definitions(any-shape PRIVATE DISPATCHED)
target_link_libraries(any-shape PRIVATE gemv)

# One shape's winner for this machine, compiled straight into the program.
add_executable(one-shape main.c)
tune_apply(one-shape SPEC gemv.json SHAPE m=256,n=256)
