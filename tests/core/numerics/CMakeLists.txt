conescope_test(numerics LIBRARIES conescope::numerics)
