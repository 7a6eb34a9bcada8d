conescope_test(records LIBRARIES conescope::records)
