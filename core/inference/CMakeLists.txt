conescope_library(inference PUBLIC conescope::numerics)
