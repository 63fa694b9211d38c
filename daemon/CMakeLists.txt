tune_import(uv uv.h uv libuv1-dev)
tune_import(microhttpd microhttpd.h microhttpd libmicrohttpd-dev)
tune_library(tune_daemon FOLDERS scheduler services roster tasks jobs web
    LINKS tune_toolchain tune_search tune_report tune_wire system::uv system::microhttpd)
tune_program(tune-server tune_daemon programs)
tune_manual(tune-server tune_daemon programs server_program)
add_dependencies(tune-server tune-nvrtc tune-parse)
