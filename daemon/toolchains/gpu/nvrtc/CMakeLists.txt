tune_program(tune-nvrtc tune_base)
