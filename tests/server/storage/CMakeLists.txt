# The same contract runs on PostgreSQL from tests/end_to_end/test_postgres.py, which starts one.
conescope_test(storage LIBRARIES conescope::storage)
