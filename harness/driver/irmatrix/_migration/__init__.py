"""Works out why code that ran on one Paddle fails on another: see docs/architecture.md."""
