"""Matches and tournaments: schedules, refereeing, statistics, the results file and its reports."""
