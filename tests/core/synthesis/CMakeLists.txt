conescope_test(synthesis LIBRARIES conescope::synthesis)
