find_file(chart_SCRIPT NAMES chart.umd.min.js chart.umd.js chart.min.js
    PATHS /usr/share/javascript /usr/local/share/javascript PATH_SUFFIXES chart.js
    DOC "Chart.js 3 or 4, which every report and the dashboard carry" NO_CMAKE_FIND_ROOT_PATH)
if(NOT chart_SCRIPT)
    message(FATAL_ERROR
        "Chart.js is missing: run ./dev deps, install libjs-chart.js, or set chart_SCRIPT")
endif()
tune_embed_as(results/report/page/chart.js ${chart_SCRIPT})

tune_embed(page/page.html page/page.css page/report.js)
tune_embed_as(results/report/page/dashboard.js page/farm.js page/live.js)
tune_embed_as(results/report/page/common.js
    page/elements.js page/plots.js page/explorer.js page/pareto.js
    page/trials.js page/task.js page/kernel.js)
tune_library(tune_report LINKS tune_lookup_core)
