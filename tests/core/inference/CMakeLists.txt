conescope_test(inference LIBRARIES conescope::inference)
