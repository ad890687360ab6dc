"""The processes that run cases: the fork server, and the child that it forks for each job."""
