"""The read-only status page. It shows the board, and asks the remote for nothing."""
