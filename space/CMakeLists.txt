tune_embed(spec/make_query.mk templates/arithmetic.h)
tune_library(tune_space FOLDERS expr knobs spec walk LINKS tune_records)
