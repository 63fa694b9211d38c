tune_embed(templates/shim.c.in templates/export.c.in templates/export.cc.in templates/screen.cl)
tune_library(tune_toolchain FOLDERS command cpu gpu LINKS tune_space tune_wire)
add_subdirectory(gpu/nvrtc)
