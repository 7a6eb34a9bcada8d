conescope_test(sessions LIBRARIES conescope::sessions)
