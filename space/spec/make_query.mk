# The end of a query: see make_query.h, and make_query_take() for the variables that it is given.
tune_targets = $(info $(tune_reply)T$(tune_text))
tune_prerequisites = $(info $(tune_reply)P$(tune_text))
tune_check = $(if $(findstring $(tune_unknown),$(tune_text)),$(info $(tune_reply)U$(value tune_line)))

# A file is read once. A compiler's lists of headers come and go with builds by hand.
tune_names = $(filter-out %.d,$(if $(tune_variable),$(wildcard $(tune_text)),$(tune_text)))
tune_include = $(foreach tune_name,$(tune_names),$(info $(tune_reply)I$(tune_name))$(call tune_read))
define tune_read
$(eval MAKEFILE_LIST += $(if $(tune_variable),$(tune_name))
tune_file := $$(value tune_file_$(tune_name))
undefine tune_file_$(tune_name))$(eval $(tune_file))
endef

MAKEFILE_LIST := $(if $(tune_variable),$(tune_main))
override CURDIR := $(if $(tune_variable),$(CURDIR))
$(eval $(value tune_file_))
ifneq ($(origin $(tune_variable)),undefined)
$(info $(tune_reply)V$(strip $($(tune_variable))))
endif
$(info $(tune_reply)E)
$(error Nothing is to be built)
