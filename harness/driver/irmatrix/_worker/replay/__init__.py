"""Records a case's calls into Paddle, and replays each on two Paddles from the same inputs."""

VARIABLE = "IRMATRIX_RECORDING"  # tells the Pythons that a case starts where to record
