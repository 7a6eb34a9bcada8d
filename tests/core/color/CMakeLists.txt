conescope_test(color LIBRARIES conescope::simulation)
