tune_library(tune_search FOLDERS model LINKS tune_space)

# The model's loops are written to be vectorised.
target_compile_options(tune_search PRIVATE
    $<$<CONFIG:Release>:-O3> -fopenmp-simd -fno-math-errno -fno-trapping-math)
