conescope_library(synthesis PUBLIC conescope::numerics)
