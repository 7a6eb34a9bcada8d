conescope_test(simulation LIBRARIES conescope::simulation)
