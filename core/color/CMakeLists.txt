conescope_library(color PUBLIC conescope::inference)
