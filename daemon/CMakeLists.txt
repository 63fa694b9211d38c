tune_import(uv uv.h uv libuv1-dev)
tune_library(tune_daemon FOLDERS scheduler
    LINKS tune_toolchains tune_search tune_store tune_formats tune_wire system::uv)
tune_program(tune-server tune_daemon)
add_dependencies(tune-server tune-nvrtc)
